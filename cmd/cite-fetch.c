/* Adds `source`: what the cited URL leads to, and its text for this claim. */
#include "core/json.h"
#include "fetch/fields.h"
#include "fetch/filter.h"
#include "fetch/supplied.h"

enum {
	SELECT_BEST,
	SELECT_HEAD,
};

static bool force;
static long max_chars = PAPER_CHARACTERS;
static int selection = SELECT_BEST;
static int paper;

static const struct option_spec options[] = {
	{"force", NULL, "replace a source that a record already has",
	 .flag = &force},
	{"max-chars", "N",
	 "of text for each claim, or 0 for all (default: 5000)",
	 .integer = &max_chars, .max = 1e9},
	{"protocol", "default|paper",
	 "paper: the first 5000 characters of the cited page alone",
	 .choice = &paper},
	{"select", "best|head",
	 "the passages that bear most on the claim (the default), or the first",
	 .choice = &selection},
	{.table = fetch_option_table},
	{0},
};

static const struct program program = {
	"cite-fetch", "[FILE ...]",
	"Retrieves each pair's URL, and adds the page's state and the part of "
	"its text that bears on the claim.",
	options, fetch_filter_libraries};

static bool has_text(struct record *pair)
{
	return record_string(pair, "source.text").len;
}

static bool wants_source(struct record *pair)
{
	if (!record_expect(pair, "source", JV_KIND_OBJECT) ||
	    !record_expect(pair, "claim", JV_KIND_STRING) ||
	    (has_text(pair) && !record_has(pair, "url")))
		return false;
	struct str source = record_raw(pair, "source");
	enum link_state state = fields_state(source);

	if (force)
		return true;
	/* Text with no state is the user's own. */
	if (state == STATE_UNKNOWN)
		return !has_text(pair);
	/* People supply a page because a wall kept it, or part of it, from us.
	 */
	return !fields_are_final(source) ||
	       ((!has_text(pair) || record_has(pair, "source.partial")) &&
		supplied_has(record_string(pair, "url")));
}

static bool is_unchanged(const struct record *pair, struct str source)
{
	return record_has(pair, "source") &&
	       jv_equal(record_get(pair, "source"), json_parse(source));
}

/* A second try must not trade the text that a record has for none. */
static bool is_worse(struct record *pair, const struct source *source)
{
	enum link_class kind = state_class(source->page.state);

	return has_text(pair) && kind != LINK_LIVE && kind != LINK_DEAD &&
	       (source->via != VIA_SOURCES || !source->page.text.len);
}

static bool take_source(struct record *pair, struct source *source)
{
	static const char *const outdated[] = {
		"link", "relevance", "fact", "joint", "judge", "mismatch"};
	struct buf hint = {0}, raw = {0};

	if (!force && is_worse(pair, source))
		return false;
	excerpt_hint(&hint, record_string(pair, "url"));
	struct passage_query query = {record_string(pair, "claim"),
				      record_string(pair, "context"),
				      buf_str(&hint)};

	fields_source(&raw, source, selection == SELECT_BEST ? &query : NULL,
		      (size_t)max_chars, paper ? "paper" : NULL);
	if (force || !is_unchanged(pair, buf_str(&raw))) {
		record_set_raw(pair, "source", buf_str(&raw));
		for (size_t i = 0; i < COUNT(outdated); i++)
			record_delete(pair, outdated[i]);
	}
	buf_release(&raw);
	buf_release(&hint);
	return true;
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);

	if (paper && (fetch_options.archive || max_chars != PAPER_CHARACTERS))
		diag_usage(
			"--protocol paper reads 5000 characters of the cited "
			"page, so it excludes --archive and --max-chars");
	if (paper) {
		selection = SELECT_HEAD;
		fetch_options.cited_page_only = true;
	}
	return fetch_filter_run(wants_source, take_source, files);
}
