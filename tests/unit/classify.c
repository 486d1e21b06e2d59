/* Shows the embedded model's logits, with no judge around it. */
#include "core/json.h"
#include "core/output.h"
#include "core/pool.h"
#include "core/stream.h"
#include "model/classifier.h"

static const char *model;
static long threads;
static struct classifier *classifier;
static struct stream *stream;

static const struct option_spec options[] = {
	{"model", "NAME", "a hub name or a folder", .text = &model},
	{"threads", "N", "callers at once", .integer = &threads, .min = 1,
	 .max = 1024},
	{.table = classifier_options},
	{0},
};

static const struct program program = {
	"classify", "[FILE ...]",
	"Adds 'logits' and 'identity' to each 'premise' and 'hypothesis'.",
	options};

static void classify(void *argument)
{
	struct record *record = argument;
	float logits[INFERENCE_COUNT];
	struct buf error = {0};

	if (classifier_run(classifier, record_string(record, "premise"),
			   record_string(record, "hypothesis"), logits, NULL,
			   &error))
		record_set(record, "logits",
			   JV_ARRAY(jv_number(logits[ENTAILMENT]),
				    jv_number(logits[NEUTRAL]),
				    jv_number(logits[CONTRADICTION])));
	else
		record_fail(record, "%s", buf_cstr(&error));
	record_set_string(record, "identity",
			  str_of(classifier_identity(classifier)));
	buf_release(&error);
	stream_finish(stream, record);
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);
	struct buf error = {0};

	classifier = classifier_open(
		model, (enum precision)classifier_precision, &error);
	if (!classifier)
		diag_die("%s", buf_cstr(&error));

	struct pool *pool = pool_new(threads ? (size_t)threads : pool_cores());

	stream = stream_open(files);
	for (struct record *record; (record = stream_next(stream));)
		pool_submit(pool, classify, record);
	pool_free(pool);
	stream_close(stream);
	classifier_close(classifier);
	return output_close();
}
