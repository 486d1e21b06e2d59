/* Shows what the embedded judge measures, for the tests and for the fitting. */
#include "core/json.h"
#include "core/output.h"
#include "core/pool.h"
#include "core/stream.h"
#include "judge/inference.h"
#include "judge/pairs.h"
#include "model/classifier.h"

static const char *cache_root, *model;
static bool multilingual, words_only;
static struct inferrer *inferrer;
static struct stream *stream;

static const struct option_spec options[] = {
	{"cache", "DIR", "keep the model's answers here", .text = &cache_root},
	{"model", "MODEL", "use this model", .text = &model},
	{"multilingual", NULL, "use the model for other languages",
	 .flag = &multilingual},
	{"words-only", NULL, "leave the model out", .flag = &words_only},
	{.table = classifier_options},
	{0},
};

static const struct program program = {
	"features", "[FILE ...]",
	"Adds 'statement', 'premise' and 'features' to pairs.", options};

static void measure(void *argument)
{
	struct record *record = argument;
	struct question question = pair_question(&(struct judging){0}, record);
	struct comparison comparison;
	struct buf error = {0};
	jv features = jv_object();

	comparison_init(&comparison, &question);
	if (!words_only &&
	    !inferrer_measure(inferrer, !multilingual, &comparison, &error))
		diag_die("%s", buf_cstr(&error));
#define X(name) json_set(&features, #name, jv_number(comparison.features.name));
	FEATURES(X)
#undef X
	record_set_string(record, "statement", buf_str(&comparison.statement));
	record_set_string(record, "premise", buf_str(&comparison.premise));
	record_set(record, "features", features);
	comparison_release(&comparison);
	stream_finish(stream, record);
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);
	struct pool *pool = pool_new(classifier_callers());
	struct buf error = {0};

	inferrer = inferrer_open(model, cache_root, &error);
	if (!inferrer)
		diag_die("%s", buf_cstr(&error));
	stream = stream_open(files);
	for (struct record *record; (record = stream_next(stream));)
		pool_submit(pool, measure, record);
	pool_free(pool);
	stream_close(stream);
	inferrer_close(inferrer);
	return output_close();
}
