/* cite-judge: adds relevance and support to pairs. */
#include "core/options.h"
#include "core/output.h"
#include "judge/joint.h"
#include "judge/local.h"
#include "model/classifier.h"

static struct judging judging;
static const char *cache_root;
static const char *judge_name = "local";
static bool jointly;
static int protocol;

static const struct option_spec options[] = {
	{"cache", "DIR", "keep verdicts here", .text = &cache_root},
	{"force", NULL, "judge again pairs that have a verdict",
	 .flag = &judging.force},
	{"joint", NULL,
	 "also judge each sentence against all its sources together",
	 .flag = &jointly},
	{"judge", "JUDGE", "local (the default) or local:MODEL",
	 .text = &judge_name},
	{"protocol", "default|paper", "paper follows the published method",
	 .choice = &protocol},
	{.table = classifier_options},
	{0},
};

static const struct program program = {
	"cite-judge", "[FILE ...]",
	"Judges whether each pair's source is relevant and supports its claim.",
	options};

static struct judge *open_judge(const char *name)
{
	struct str model = str_of(name);
	struct buf error = {0};

	if (!str_is(str_cut(&model, ':'), "local"))
		diag_usage("unknown judge '%s'", name);

	struct judge *judge = local_judge_open(model.len ? model.ptr : NULL,
					       cache_root, &error);

	if (!judge)
		diag_usage("%s", buf_cstr(&error));
	return judge;
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);

	judging.paper = protocol;
	judging.judge = open_judge(judge_name);

	struct stream *stream = stream_open(files);

	judge_stream(&judging, stream, jointly);
	stream_close(stream);
	judging.judge->close(judging.judge);
	return output_close();
}
