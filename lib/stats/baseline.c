#include "stats/baseline.h"

#include "stats/keyset.h"

/* Both are keyset entries. Only `key` has flags, which are signs. */
struct citation {
	uint64_t key, id;
};

struct baseline {
	VEC(struct citation) citations; /* in order of key, which is the id */
	const char *path;
	bool asked, matched;
};

static int by_key(const void *left, const void *right)
{
	const struct citation *a = left, *b = right;

	return COMPARE(a->key | KEYSET_FLAGS, b->key | KEYSET_FLAGS);
}

/* Sorts them, and gives each the signs of all that have its key. */
static void share_signs(struct citation *at, size_t count)
{
	qsort(at, count, sizeof(*at), by_key);
	for (size_t i = 1; i < count; i++)
		at[i].key |= by_key(&at[i], &at[i - 1]) ? 0 : at[i - 1].key;
	for (size_t i = count; i-- > 1;)
		at[i - 1].key |= by_key(&at[i], &at[i - 1]) ? 0 : at[i].key;
}

static uint64_t id_of(const struct pair *pair)
{
	return keyset_entry(stable_hash(pair->id), 0);
}

struct baseline *baseline_read(const char *path)
{
	if (!path)
		return NULL;

	struct baseline *baseline = xcalloc(1, sizeof(*baseline));
	char *files[] = {(char *)path, NULL};
	struct input input;
	struct pair pair;

	baseline->path = path;
	vec_reserve(&baseline->citations, 1);
	input_init(&input, files);
	for (struct record *record; (record = pair_next(&input, &pair));
	     record_free(record))
		vec_push(&baseline->citations,
			 (struct citation){
				 keyset_entry(pair.report + pair.sentence,
					      outcome_signs(&pair)),
				 id_of(&pair)});
	input_release(&input);

	struct citation *at = baseline->citations.at;

	share_signs(at, baseline->citations.len);
	for (size_t i = 0; i < baseline->citations.len; i++)
		at[i].key = at[i].id | outcome_sign_earlier(outcome_of(
					       at[i].key & KEYSET_FLAGS));
	share_signs(at, baseline->citations.len);
	return baseline;
}

unsigned baseline_signs(struct baseline *baseline, const struct pair *pair)
{
	if (!baseline || !pair->id.len)
		return 0;

	const struct citation *found =
		bsearch(&(struct citation){id_of(pair)}, baseline->citations.at,
			baseline->citations.len, sizeof(*found), by_key);

	baseline->asked = true;
	baseline->matched |= found != NULL;
	return found ? found->key & KEYSET_FLAGS : 0;
}

void baseline_note_misfit(const struct baseline *baseline)
{
	if (baseline && baseline->citations.len && baseline->asked &&
	    !baseline->matched)
		diag_note("%s: no pair is in both audits, so every finding is "
			  "new; give the report the same name and meta in both",
			  baseline->path);
}
