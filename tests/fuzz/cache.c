/* Any bytes as a page's entry in the cache, and as a model's answer there. */
#include "core/scan.h"
#include "fetch/fields.h"
#include "fetch/options.h"
#include "fetch/shelf.h"
#include "judge/inference.h"
#include "judge/verdict.h"

#include "fuzz.h"

static struct str entry;

/* Its digest would turn away every mutation. */
bool cache_get(struct cache *cache, const struct digest *key, struct buf *value)
{
	(void)cache, (void)key;
	value->len = 0;
	buf_add(value, entry);
	return true;
}

static void check_json(struct str text)
{
	struct scan scan = scan_begin(text);

	while (scan_next(&scan))
		;
	assert(!scan.error);
	check_utf8(text);
}

static void read_page(struct str claim)
{
	struct passage_query query = {.claim = claim};
	struct record *record = record_new();
	struct buf out = {0};
	struct cache *shelf = shelf_open("pages");
	struct source *source = shelf_get(shelf, "https://example.org/");

	if (source) {
		fields_source(&out, source, &query, 80, NULL);
		check_json(buf_str(&out));
		fields_set_link(record, buf_str(&out), NULL);
		check_json(record_raw(record, "link"));
	}
	source_free(source);
	cache_close(shelf);
	buf_release(&out);
	record_free(record);
}

static void read_inference(struct str claim)
{
	static struct classifier *classifier;
	struct question question = {.claim = claim,
				    .source = STR("Ice sinks.")};
	struct judgment judgment = JUDGMENT_INIT;
	struct comparison comparison;
	struct buf error = {0};

	if (!classifier)
		classifier = classifier_open(NULL, PRECISION_AUTO, &error);
	comparison_init(&comparison, &question);
	inference_measure(NULL, classifier, &comparison, &error);
	verdict_reach(&comparison, (struct languages){0}, &judgment);
	check_utf8(buf_str(&judgment.reason));
	judgment_release(&judgment);
	comparison_release(&comparison);
	buf_release(&error);
}

void fuzz(struct str input)
{
	struct str claim = STR("Ice is 9% less dense than water.");

	entry = input;
	fetch_options.offline = input.len % 2;
	read_page(claim);
	read_inference(claim);
}
