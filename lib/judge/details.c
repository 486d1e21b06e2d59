#include "judge/details.h"

#include <pthread.h>

#include "judge/place.h"
#include "text/quantities.h"

/* Beyond these a detail is no longer looked for, so that work stays linear. */
#define MAX_FIGURES 64
#define MAX_USES 200

/* A likeness below this is chance; one above the other is as good as any. */
#define FAINT 1.0
#define CLEAR 3.0

#define NOWHERE (-1.0)

/* Each line has words of one direction, a slash, and words of the other. */
static const char opposites[] =
	"increase rise grow gain raise boost expand surge climb up/"
	"decrease fall decline drop reduce shrink cut lower down\n"
	"more greater/less fewer\nmost/least fewest\nmaximum/minimum\n"
	"majority/minority\nhigh/low\nhighest/lowest\n"
	"large big bigger/small\nlargest biggest/smallest\nlong/short shorter\n"
	"longest/shortest\nfast faster quickly/slow slower\nfastest/slowest\n"
	"good better improve/bad worse worsen\nbest/worst\n"
	"strong stronger strengthen/weak weaker weaken\nold older/young "
	"younger\n"
	"oldest/youngest newest\nhot warm warmer/cold cool cooler\n"
	"cheap cheaper/expensive\neasy easier/difficult harder\n"
	"before prior/after\nearly earlier/late later\nfirst/last\n"
	"begin start/end\nopen/close\nabove over/below under\n"
	"inside internal/outside external\nnorth northern/south southern\n"
	"east eastern/west western\nwin victory/lose\nsucceed success/fail "
	"failure\n"
	"profit/loss\nsurplus/deficit\nbuy/sell\nimport/export\n"
	"accept approve/reject deny\nallow permit/ban prohibit forbid\n"
	"support/oppose\npromote activate enhance/inhibit suppress\n"
	"positive/negative\ntrue/false\nlegal/illegal\npossible/impossible\n"
	"likely/unlikely\nsafe/unsafe dangerous\ncommon/rare uncommon\n"
	"public/private\nmale/female\ndirect/indirect\n"
	"mandatory/optional voluntary\npermanent/temporary\n"
	"effective/ineffective\nbeneficial/harmful\nsame/different\n"
	"增加 增长 上升 提高 上涨/减少 下降 降低 下跌\n最高 最大/最低 最小\n";

/* A word's line, doubled, plus its side; the other side differs in bit 0. */
static VEC(struct direction {
	uint64_t key;
	size_t side;
}) directions;

static void read_opposites(void)
{
	size_t side = 0;

	for (struct str rest = str_of(opposites); rest.len;)
		for (struct str line = str_cut(&rest, '\n'); line.len; side++)
			for (struct str half = str_cut(&line, '/'); half.len;)
				vec_push(&directions,
					 (struct direction){
						 word_key(str_cut(&half, ' ')),
						 side});
}

/* The best that the source has for one detail, and its strongest rival. */
struct contest {
	struct place claimed;
	double own, rival;
	struct place rival_place;
};

static struct contest contest_for(struct place claimed)
{
	return (struct contest){claimed, NOWHERE, NOWHERE};
}

static void enter(const struct comparison *comparison, struct contest *contest,
		  struct place stated, bool is_own)
{
	double likeness = place_likeness(comparison, contest->claimed, stated);

	if (is_own) {
		contest->own = MAX(contest->own, likeness);
	} else if (likeness > contest->rival && stated.first < stated.end) {
		contest->rival = likeness;
		contest->rival_place = stated;
	}
}

static void enter_key(const struct comparison *comparison,
		      struct contest *contest, uint64_t key, bool is_own)
{
	size_t uses = 0;

	index_each(w, comparison->source, key) {
		if (uses++ == MAX_USES)
			break;
		enter(comparison, contest, (struct place){w, w + 1}, is_own);
	}
}

static void raise_to(double *feature, double value)
{
	*feature = MAX(*feature, value);
}

/* From 0 to 1: how much better the rival fits. The clearest is remembered. */
static double settle(struct comparison *comparison,
		     const struct contest *contest, struct str claimed,
		     struct str stated)
{
	double lead = contest->rival - MAX(contest->own, FAINT / 2);

	if (lead > FAINT / 2 && lead > comparison->replaced.weight)
		comparison->replaced = (struct difference){
			claimed, stated,
			comparison->source->postings[contest->rival_place.first]
				.sentence,
			lead};
	return MAX(0, MIN(lead, CLEAR)) / CLEAR;
}

static double settle_words(struct comparison *comparison,
			   const struct contest *contest)
{
	const struct passage_index *source = comparison->source;

	if (contest->rival < 0)
		return 0;
	return settle(
		comparison, contest,
		place_text(buf_str(&comparison->statement), &comparison->words,
			   contest->claimed),
		place_text(source->text, &source->words, contest->rival_place));
}

/* From 0 to 1: the source has the detail, but in other company. */
static double adrift(const struct contest *contest)
{
	return contest->own < 0 ? 0 : MAX(0, 1 - contest->own / (2 * FAINT));
}

static bool any_agrees(const struct quantities *list,
		       const struct quantity *other, bool list_is_claimed)
{
	for (size_t i = 0; i < list->len; i++)
		if (list_is_claimed ? quantity_agrees(&list->at[i], other)
				    : quantity_agrees(other, &list->at[i]))
			return true;
	return false;
}

struct figures {
	struct quantities claimed, stated, given, heading;
};

static void note_missing_figure(struct comparison *comparison,
				const struct figures *figures,
				const struct quantity *figure, struct str text)
{
	struct features *features = &comparison->features;

	if (any_agrees(&figures->heading, figure, false))
		return;
	if (quantity_is_small_count(figure)) {
		features->count_missing = 1;
		return;
	}
	if (any_agrees(&figures->given, figure, false))
		features->given_figure_missing = 1;
	else if (figure->kind == QUANTITY_AMOUNT)
		features->figure_missing = 1;
	else
		features->year_missing = 1;
	if (!comparison->unfound.claimed.len)
		comparison->unfound.claimed = text;
}

static void compare_figure(struct comparison *comparison,
			   const struct figures *figures,
			   const struct quantity *figure)
{
	const struct passage_index *source = comparison->source;
	struct str text =
		span_text(buf_str(&comparison->statement), figure->span);
	struct contest contest =
		contest_for(place_of(&comparison->words, figure->span));
	struct span rival = {0};

	/* "One of the" counts nothing. */
	if (str_is_nocase(text, "one"))
		return;
	for (size_t i = 0; i < figures->stated.len; i++) {
		const struct quantity *stated = &figures->stated.at[i];
		bool agrees = quantity_agrees(figure, stated);
		double before = contest.rival;

		if (agrees || (quantity_is_like(figure, stated) &&
			       !any_agrees(&figures->claimed, stated, true)))
			enter(comparison, &contest,
			      place_of(&source->words, stated->span), agrees);
		if (contest.rival > before)
			rival = stated->span;
	}
	if (contest.own < 0)
		note_missing_figure(comparison, figures, figure, text);
	raise_to(&comparison->features.figure_rival,
		 settle(comparison, &contest, text,
			span_text(source->text, rival)));
	raise_to(&comparison->features.figure_adrift, adrift(&contest));
}

static void compare_figures(struct comparison *comparison)
{
	const struct question *question = comparison->question;
	struct figures figures = {0};

	quantities_find(buf_str(&comparison->statement), &figures.claimed);
	figures.claimed.len = MIN(figures.claimed.len, MAX_FIGURES);
	if (figures.claimed.len) {
		quantities_find(question->source, &figures.stated);
		quantities_find(question->context, &figures.given);
		quantities_find(question->title, &figures.heading);
	}
	for (size_t i = 0; i < figures.claimed.len; i++)
		compare_figure(comparison, &figures, &figures.claimed.at[i]);
	vec_release(&figures.claimed);
	vec_release(&figures.stated);
	vec_release(&figures.given);
	vec_release(&figures.heading);
}

static bool is_name_word(const struct word *word)
{
	return word->flags & (WORD_CAPITAL | WORD_ACRONYM) &&
	       !(word->flags & (WORD_FUNCTION | WORD_NUMBER));
}

/* The run of capitalised words, within `bounds`, that holds word `at`. */
static struct place name_around(const struct words *words, size_t at,
				struct place bounds)
{
	struct place name = {at, at + 1};

	while (name.first > bounds.first &&
	       is_name_word(&words->at[name.first - 1]) &&
	       !(words->at[name.first].flags & WORD_AFTER_PAUSE))
		name.first--;
	while (name.end < bounds.end && is_name_word(&words->at[name.end]) &&
	       !(words->at[name.end].flags & WORD_AFTER_PAUSE))
		name.end++;
	return name;
}

static struct place words_of(const struct passage_index *source,
			     uint32_t sentence)
{
	return (struct place){source->sentences.at[sentence].first_word,
			      source->sentences.at[sentence].end_word};
}

static void enter_rival_names(const struct comparison *comparison,
			      struct contest *contest)
{
	const struct words *words = &comparison->source->words;

	for (size_t i = 0; i < comparison->picked.len; i++) {
		struct place bounds =
			words_of(comparison->source, comparison->picked.at[i]);

		for (size_t w = bounds.first; w < bounds.end; w++) {
			if (!is_name_word(&words->at[w]))
				continue;

			struct place name = name_around(words, w, bounds);
			bool foreign = true;

			for (w = name.first; w < name.end; w++)
				foreign &= words_find(&comparison->words,
						      words->at[w].key) ==
					   NOT_FOUND;
			w--;
			if (foreign)
				enter(comparison, contest, name, false);
		}
	}
}

/* The key of "WHO" for "World Health Organization". */
static uint64_t initials_key(struct str text, const struct words *words,
			     struct place name)
{
	char initials[8];
	size_t count = MIN(name.end - name.first, sizeof(initials));

	for (size_t i = 0; i < count; i++)
		initials[i] = text.ptr[words->at[name.first + i].start];
	return count < 2 ? 0 : word_key((struct str){initials, count});
}

static bool source_spells_out(const struct passage_index *source, uint64_t key)
{
	const struct words *words = &source->words;

	for (size_t w = 0; w < words->len; w++) {
		if (!is_name_word(&words->at[w]))
			continue;

		struct place name =
			name_around(words, w, (struct place){w, words->len});

		if (initials_key(source->text, words, name) == key)
			return true;
		w = name.end - 1;
	}
	return false;
}

static void compare_name(struct comparison *comparison, struct place name)
{
	const struct passage_index *source = comparison->source;
	const struct words *words = &comparison->words;
	struct str statement = buf_str(&comparison->statement);
	struct features *features = &comparison->features;
	struct contest contest = contest_for(name);
	size_t found = 0, given = 0, count = name.end - name.first;

	for (size_t i = name.first; i < name.end; i++) {
		uint64_t key = words->at[i].key;
		size_t uses = 0;

		found += comparison_source_has(comparison, key);
		given += words_find(&comparison->context, key) != NOT_FOUND;
		index_each(w, source, key) {
			if (uses++ == MAX_USES)
				break;
			enter(comparison, &contest,
			      name_around(
				      &source->words, w,
				      words_of(source,
					       source->postings[w].sentence)),
			      true);
		}
	}
	if (found < count &&
	    (count > 1
		     ? comparison_source_has(
			       comparison, initials_key(statement, words, name))
		     : words->at[name.first].flags & WORD_ACRONYM &&
			       source_spells_out(source,
						 words->at[name.first].key)))
		return;
	enter_rival_names(comparison, &contest);
	raise_to(&features->name_rival, settle_words(comparison, &contest));
	raise_to(&features->name_adrift, adrift(&contest));
	if (found) {
		raise_to(&features->name_incomplete, found < count);
		return;
	}
	*(given ? &features->given_name_missing : &features->name_missing) = 1;
	if (!comparison->unfound.claimed.len)
		comparison->unfound.claimed =
			place_text(statement, words, name);
}

/* A sentence's first word is a name only if the source never lowers it. */
static bool opens_with_name(const struct comparison *comparison)
{
	const struct word *first = &comparison->words.at[0];
	const struct passage_index *source = comparison->source;
	bool seen = first->flags & WORD_ACRONYM;

	index_each(w, source, first->key) {
		if (!is_name_word(&source->words.at[w]))
			return false;
		seen = true;
	}
	return seen;
}

static void compare_names(struct comparison *comparison)
{
	const struct words *words = &comparison->words;
	size_t names = 0;

	for (size_t i = 0; i < words->len && names < MAX_FIGURES; i++) {
		if (!is_name_word(&words->at[i]))
			continue;

		struct place name =
			name_around(words, i, (struct place){i, words->len});

		if (name.end > 1 || opens_with_name(comparison)) {
			compare_name(comparison, name);
			names++;
		}
		i = name.end - 1;
	}
}

static void compare_direction(struct comparison *comparison, size_t at,
			      size_t side)
{
	struct contest contest = contest_for((struct place){at, at + 1});

	for (size_t i = 0; i < directions.len; i++)
		if (directions.at[i].side / 2 == side / 2)
			enter_key(comparison, &contest, directions.at[i].key,
				  directions.at[i].side == side);
	raise_to(&comparison->features.opposite,
		 settle_words(comparison, &contest));
}

static void compare_directions(struct comparison *comparison)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_opposites);
	for (size_t w = 0; w < comparison->words.len; w++)
		for (size_t i = 0; i < directions.len; i++)
			if (directions.at[i].key == comparison->words.at[w].key)
				compare_direction(comparison, w,
						  directions.at[i].side);
}

/* Whether a negation, but not "not only", governs word `at`. */
static bool is_denied(struct str text, const struct words *words, size_t at,
		      size_t reach)
{
	for (size_t w = at; w-- > at - MIN(at, reach);) {
		if (words->at[w + 1].flags & WORD_AFTER_PAUSE)
			break;
		if (words->at[w].flags & WORD_NEGATION)
			return !str_is(word_text(text, &words->at[w + 1]),
				       "only");
	}
	return false;
}

/* Compares each word with its likest use in the source. */
static void compare_negations(struct comparison *comparison)
{
	enum {
		CLOSE = 3,
		FAR = 7
	};
	const struct passage_index *source = comparison->source;
	const struct words *words = &comparison->words;
	struct str statement = buf_str(&comparison->statement);
	struct features *features = &comparison->features;
	bool claim_denies = false;

	for (size_t i = 0; i < words->len; i++)
		claim_denies |= words->at[i].flags & WORD_NEGATION;
	for (size_t i = 0; i < words->len; i++) {
		bool denied = is_denied(statement, words, i, CLOSE);
		struct contest contest = contest_for((struct place){i, i + 1});
		size_t uses = 0;

		if (!word_is_content(&words->at[i]) || denied != claim_denies)
			continue;
		index_each(w, source, words->at[i].key) {
			if (uses++ == MAX_USES)
				break;
			enter(comparison, &contest, (struct place){w, w + 1},
			      denied == is_denied(source->text, &source->words,
						  w, denied ? FAR : CLOSE));
		}

		double lead =
			MIN(contest.rival - MAX(contest.own, 0), CLEAR) / CLEAR;
		double *feature = denied ? &features->negation_added
					 : &features->negation_dropped;

		if (lead > *feature) {
			*feature = lead;
			comparison->negated =
				word_text(statement, &words->at[i]);
		}
	}
}

void details_compare(struct comparison *comparison)
{
	compare_figures(comparison);
	compare_names(comparison);
	compare_directions(comparison);
	compare_negations(comparison);
}
