/* cite-research: has a model write a cited report for each question. */
#include "core/output.h"
#include "core/pool.h"
#include "core/stream.h"
#include "fetch/filter.h"
#include "research/draw.h"
#include "research/writer.h"

static struct research research = {
	.context = 128000,
	.depth = 10,
	.page_chars = 8000,
};
static const char *prompt_path;
static const char *search;
static long draw = -1, seed = 1;
static bool force, list_only;

static const struct option_spec options[] = {
	{"model", "MODEL", "openai:NAME or anthropic:NAME",
	 .text = &research.model},
	{"depth", "N", "allow at most N tool calls (default: 10)",
	 .integer = &research.depth, .max = 10000},
	{"search", "SEARCH", "native, the provider's own, or searxng:URL",
	 .text = &search},
	{"context", "TOKENS",
	 "keep the tool loop within this (default: 128000)",
	 .integer = &research.context, .min = 1000, .max = 1e8},
	{"draw", "N", "take N of the questions, at random", .integer = &draw,
	 .max = 1e9},
	{"effort", "LEVEL", "of reasoning, in the provider's word",
	 .text = &research.effort},
	{"force", NULL, "replace an article that a record already has",
	 .flag = &force},
	{"list", NULL, "write the questions as records, and ask nothing",
	 .flag = &list_only},
	{"page-chars", "N",
	 "show the model this much of a page (default: 8000)",
	 .integer = &research.page_chars, .min = 100, .max = 1e7},
	{"prompt", "FILE", "give the model these instructions",
	 .text = &prompt_path},
	{"reply-tokens", "N", "limit each answer, with its reasoning",
	 .integer = &research.reply_tokens, .min = 1, .max = 1e7},
	{"seed", "N", "for --draw (default: 1)", .integer = &seed, .max = 1e15},
	{"trial", "N", "write anew, apart from the reports of other trials",
	 .integer = &research.trial, .max = 1e9},
	{.table = llm_options},
	{.table = fetch_option_table},
	{0},
};

static const struct program program = {"cite-research", "[FILE ...]",
				       "Has a model search the web and write a "
				       "cited report for each question.",
				       options, fetch_filter_libraries};

static struct stream *stream;

static bool wants_report(struct record *record)
{
	static bool told;

	if (!is_question(record))
		return false;
	if (force || !record_string(record, "article").ptr)
		return true;
	if (!told && !research_wrote(&research, record)) {
		diag_note("%s:%zu: articles written under other conditions, "
			  "such as this, pass through; --force replaces them",
			  record->file, record->line);
		told = true;
	}
	return false;
}

static void answer(void *question)
{
	research_answer(&research, question);
	stream_finish(stream, question);
}

static void submit(void *pool, struct record *record)
{
	stream_admit(stream, record);
	if (wants_report(record))
		pool_submit(pool, answer, record);
	else
		stream_finish(stream, record);
}

static void count(void *plan, struct record *record)
{
	if (wants_report(record))
		research_plan(&research, record, plan);
	record_free(record);
}

static void list(void *unused, struct record *record)
{
	(void)unused;
	record_write(record);
	record_free(record);
}

static void each_question(char **files, question_take *take, void *context)
{
	if (draw < 0)
		questions_read(files, take, context);
	else
		questions_draw(files, (size_t)draw, seed, take, context);
}

static void write_reports(char **files)
{
	struct pool *pool = pool_new((size_t)llm_settings.concurrency);
	struct buf cost = {0};

	stream = stream_open(files);
	each_question(files, submit, pool);
	stream_close(stream);
	pool_free(pool);

	struct llm_usage total = llm_total(research.llm);

	llm_usage_describe(&cost, total);
	if (total.calls)
		diag_note("%s at depth %ld used %s", research.model,
			  research.depth, buf_cstr(&cost));
	buf_release(&cost);
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);

	if (list_only) {
		each_question(files, list, NULL);
		return output_close();
	}
	if (!research.model)
		diag_usage("no --model given");
	if (str_starts_nocase(str_of(search), "searxng:"))
		research.searxng = strchr(search, ':') + 1;
	else if (search && !str_is_nocase(str_of(search), "native"))
		diag_usage(
			"unknown search '%s': expected native or searxng:URL",
			search);
	research_open(&research, prompt_path);
	/* llama.cpp takes a request to search, and answers from memory. */
	if (!search && research.depth && !llm_provider(research.llm)->is_public)
		diag_usage("give --search searxng:URL, or --search native if "
			   "the server has a search of its own");
	if (llm_settings.dry_run) {
		struct plan plan = {0};

		each_question(files, count, &plan);
		research_write_plan(&research, &plan);
	} else {
		write_reports(files);
	}
	research_close(&research);
	return output_close();
}
