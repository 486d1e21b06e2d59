/* Shows tests/fit what the embedded judge measures, and the model's states. */
#include <errno.h>
#include <unistd.h>

#include "core/file.h"
#include "core/json.h"
#include "core/output.h"
#include "core/pool.h"
#include "core/stream.h"
#include "judge/inference.h"
#include "judge/pairs.h"
#include "judge/verdict.h"

static const char *folder = ".";
static bool multilingual;
static struct classifier *classifier;
static struct stream *stream;

static const struct option_spec options[] = {
	{"multilingual", NULL, "use the model for other languages",
	 .flag = &multilingual},
	{"states", "DIR", "keep the model's work here", .text = &folder},
	{0},
};

static const struct program program = {
	"features", "[FILE ...]",
	"Adds to pairs 'features', less those of the probes, their 'ceiling', "
	"and 'states': a "
	"file of the model's digest, its logits and a row for each token.",
	options};

struct header {
	char model[64];
	float logits[INFERENCE_COUNT];
};

static void write_states(const char *path, struct str premise,
			 struct str statement)
{
	struct token_states states;
	struct header header;
	struct buf error = {0};

	if (!classifier_run(classifier, premise, statement, header.logits,
			    &states, &error))
		diag_die("%s", buf_cstr(&error));
	memcpy(header.model, states.model.hex, sizeof(header.model));

	struct str parts[] = {
		{(const char *)&header, sizeof(header)},
		{(const char *)states.rows,
		 states.count * states.width * sizeof(float)},
	};

	if (!file_replace(path, parts, COUNT(parts)))
		diag_die("cannot write '%s': %s", path, strerror(errno));
	free(states.rows);
}

static void run_model(struct record *record, struct comparison *comparison)
{
	struct str premise = buf_str(&comparison->premise);
	struct str statement = buf_str(&comparison->statement);
	struct digest key =
		DIGEST(str_of(classifier_name(classifier)), premise, statement);
	char *path = xasprintf("%s/%s", folder, key.hex);
	struct str bytes;

	if (access(path, F_OK))
		write_states(path, premise, statement);
	if (!file_map(path, &bytes))
		diag_die("cannot read '%s': %s", path, strerror(errno));
	inference_take_logits(&comparison->features,
			      ((const struct header *)bytes.ptr)->logits);
	record_set_string(record, "states", str_of(path));
	record_set_string(record, "statement", statement);
	record_set_string(record, "premise", premise);
	file_unmap(bytes);
	free(path);
}

static void measure(void *argument)
{
	struct record *record = argument;
	struct question question = pair_question(&(struct judging){0}, record);
	struct comparison comparison;
	jv features = jv_object();

	comparison_init(&comparison, &question);
	run_model(record, &comparison);
#define X(name) json_set(&features, #name, jv_number(comparison.features.name));
	FEATURES(X)
#undef X
	record_set(record, "features", features);
	record_set(record, "ceiling",
		   jv_number(verdict_ceiling(&comparison.features)));
	comparison_release(&comparison);
	stream_finish(stream, record);
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);
	struct pool *pool = pool_new(pool_cores());
	struct buf error = {0};

	classifier =
		classifier_open(multilingual ? CLASSIFIER_MULTILINGUAL : NULL,
				PRECISION_AUTO, &error);
	if (!classifier)
		diag_die("%s", buf_cstr(&error));
	stream = stream_open(files);
	for (struct record *record; (record = stream_next(stream));)
		pool_submit(pool, measure, record);
	pool_free(pool);
	stream_close(stream);
	classifier_close(classifier);
	return output_close();
}
