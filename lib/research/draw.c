#include "research/draw.h"

#include "core/digest.h"

struct entrant {
	struct record *record;
	struct digest lot;
	size_t place;
};

struct draw {
	size_t count, entered;
	char *seed;
	VEC(struct entrant) entrants;
};

static int by_place(const void *a, const void *b)
{
	const struct entrant *x = a, *y = b;

	return COMPARE(x->place, y->place);
}

static int by_lot(const void *a, const void *b)
{
	const struct entrant *x = a, *y = b;
	int order = strcmp(x->lot.hex, y->lot.hex);

	return order ? order : by_place(a, b);
}

static void sort(struct draw *draw, int (*order)(const void *, const void *))
{
	if (draw->entrants.len)
		qsort(draw->entrants.at, draw->entrants.len,
		      sizeof(struct entrant), order);
}

static void drop_losers(struct draw *draw)
{
	sort(draw, by_lot);
	while (draw->entrants.len > draw->count)
		record_free(draw->entrants.at[--draw->entrants.len].record);
}

static void enter(void *context, struct record *record)
{
	struct draw *draw = context;

	if (!is_question(record)) {
		record_free(record);
		return;
	}

	struct digest lot =
		DIGEST(str_of(draw->seed), record_string(record, "prompt"));

	vec_push(&draw->entrants,
		 (struct entrant){record, lot, draw->entered++});
	if (draw->entrants.len > 2 * draw->count)
		drop_losers(draw);
}

void questions_draw(char *const *files, size_t count, long seed,
		    question_take *take, void *context)
{
	struct draw draw = {count, .seed = xasprintf("%ld", seed)};

	questions_read(files, enter, &draw);
	if (draw.entered < count)
		diag_note("there are only %zu questions to draw from",
			  draw.entered);
	drop_losers(&draw);
	sort(&draw, by_place);
	for (size_t i = 0; i < draw.entrants.len; i++) {
		record_set_raw(draw.entrants.at[i].record, "seed",
			       str_of(draw.seed));
		take(context, draw.entrants.at[i].record);
	}
	vec_release(&draw.entrants);
	free(draw.seed);
}
