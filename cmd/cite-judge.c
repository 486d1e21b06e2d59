/* cite-judge: adds relevance and support to pairs. */
#include "core/options.h"
#include "core/output.h"
#include "judge/joint.h"
#include "judge/local.h"
#include "judge/remote.h"
#include "model/classifier.h"

/* cite-judge(1) says how it was chosen. */
#define CASCADE_BAND "0.2,0.8"

static struct judging judging;
static struct remote_settings remote = {.claims_per_call = 8,
					.reply_tokens = 2048};
static const char *judge_name = "local";
static const char *band = CASCADE_BAND, *cascade_model;
static bool cascade, jointly;
static int protocol;

static const struct option_spec options[] = {
	{"band", "LOW,HIGH",
	 "the probabilities that --cascade doubts (" CASCADE_BAND ")",
	 .text = &band},
	{"cache", "DIR", "keep verdicts here", .text = &remote.cache_root},
	{"cascade", NULL,
	 "let the embedded judge settle the clear pairs before the LLM",
	 .flag = &cascade},
	{"cascade-model", "MODEL", "the embedded model for --cascade",
	 .text = &cascade_model},
	{"claims-per-call", "N", "let up to N claims on a source share a call",
	 .integer = &remote.claims_per_call, .min = 1, .max = 32},
	{"effort", "WORD", "how hard the LLM reasons, in its provider's word",
	 .text = &remote.effort},
	{"force", NULL, "judge again pairs that have a verdict",
	 .flag = &judging.force},
	{"joint", NULL,
	 "also judge each sentence against all its sources together",
	 .flag = &jointly},
	{"judge", "JUDGE",
	 "local (the default), local:MODEL, openai:MODEL or anthropic:MODEL",
	 .text = &judge_name},
	{"protocol", "default|paper", "paper follows the published method",
	 .choice = &protocol},
	{"relevance-rubric", "FILE", "what the LLM is to count as relevant",
	 .text = &remote.relevance_rubric},
	{"reply-tokens", "N", "the first limit on the length of an answer",
	 .integer = &remote.reply_tokens, .min = 1, .max = 1e6},
	{"support-rubric", "FILE", "what the LLM is to count as support",
	 .text = &remote.support_rubric},
	{.table = classifier_options},
	{.table = llm_options},
	{0},
};

static const struct program program = {
	"cite-judge", "[FILE ...]",
	"Judges whether each pair's source is relevant and supports its claim.",
	options};

/* From "LOW,HIGH"; false where that is no range of probabilities. */
static bool parse_band(struct cascade *out)
{
	char *comma, *end;

	out->low = strtod(band, &comma);
	if (comma == band || *comma != ',')
		return false;
	out->high = strtod(comma + 1, &end);
	return end > comma + 1 && !*end && out->low >= 0 &&
	       out->low <= out->high && out->high <= 1;
}

static struct judge *open_remote(void)
{
	struct judge *judge = remote_judge_open(judge_name, &remote);
	struct cascade doubtful = {judge};

	if (!judge)
		diag_usage("unknown judge '%s': expected local, local:MODEL, "
			   "openai:MODEL or anthropic:MODEL",
			   judge_name);
	if (!cascade)
		return judge;
	if (remote.paper)
		diag_usage("--protocol paper has no --cascade");
	if (!parse_band(&doubtful))
		diag_usage("invalid --band '%s': expected LOW,HIGH from 0 to 1",
			   band);
	return local_judge_open(cascade_model, remote.cache_root, doubtful);
}

/* An option that would change the verdicts is never ignored in silence. */
static struct judge *open_judge(void)
{
	struct str model = str_of(judge_name);
	const char *for_llm = cascade			? "cascade"
			      : llm_settings.dry_run	? "dry-run"
			      : remote.effort		? "effort"
			      : remote.relevance_rubric ? "relevance-rubric"
			      : remote.support_rubric	? "support-rubric"
							: NULL;

	if (!cascade && (cascade_model || strcmp(band, CASCADE_BAND) != 0))
		diag_usage("--band and --cascade-model need --cascade");
	if (!str_is_nocase(str_cut(&model, ':'), "local"))
		return open_remote();
	if (for_llm)
		diag_usage("--%s needs --judge openai:MODEL or anthropic:MODEL",
			   for_llm);
	return local_judge_open(model.len ? model.ptr : NULL, remote.cache_root,
				(struct cascade){0});
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);

	judging.paper = remote.paper = protocol;
	judging.name = cascade ? "" : judge_name;
	judging.judge = open_judge();

	struct stream *stream = stream_open(files);

	judge_stream(&judging, stream, jointly);
	stream_close(stream);
	judging.judge->close(judging.judge);
	return output_close();
}
