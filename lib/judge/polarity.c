#include <pthread.h>

#include "judge/contest.h"
#include "judge/details.h"

/* How many words a negation or a hedge surely governs, and how many it may. */
#define TIGHT_REACH 3
#define LOOSE_REACH 7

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

static void compare_direction(struct comparison *comparison, size_t at,
			      size_t side)
{
	struct contest contest =
		contest_begin(comparison, (struct span){at, at + 1});

	for (size_t i = 0; i < directions.len; i++) {
		size_t uses = 0;

		if (directions.at[i].side / 2 != side / 2)
			continue;
		index_each(w, comparison->source, directions.at[i].key) {
			if (uses++ == CONTEST_MAX_USES)
				break;
			contest_enter(&contest, (struct span){w, w + 1},
				      directions.at[i].side == side);
		}
	}
	contest_settle(&contest, &comparison->features.opposite,
		       (struct str){0}, (struct str){0});
}

/* Whether a word with this flag governs word `at`. "Not only" does not. */
static bool is_governed(struct str text, const struct words *words, size_t at,
			enum word_flag flag, size_t reach)
{
	for (size_t w = at; w-- > at - MIN(at, reach);) {
		if (words->at[w + 1].flags & WORD_AFTER_PAUSE)
			break;
		if (words->at[w].flags & flag &&
		    !str_is(word_text(text, &words->at[w]), "May"))
			return !str_is(word_text(text, &words->at[w + 1]),
				       "only");
	}
	return false;
}

/* A word's rivals are its uses that differ from it in being governed. */
static double compare_uses(struct comparison *comparison, size_t at,
			   enum word_flag flag, bool governed)
{
	const struct passage_index *source = comparison->source;
	struct contest contest =
		contest_begin(comparison, (struct span){at, at + 1});
	size_t uses = 0;

	index_each(w, source, comparison->words.at[at].key) {
		if (uses++ == CONTEST_MAX_USES)
			break;
		contest_enter(&contest, (struct span){w, w + 1},
			      governed == is_governed(source->text,
						      &source->words, w, flag,
						      governed ? LOOSE_REACH
							       : TIGHT_REACH));
	}
	return contest_lead(&contest);
}

/* `added` may be NULL, where the claim is free to add such a word. */
static void compare_governed(struct comparison *comparison, enum word_flag flag,
			     double *added, double *dropped)
{
	const struct words *words = &comparison->words;
	struct str statement = buf_str(&comparison->statement);
	bool claimed = false;

	for (size_t i = 0; i < words->len; i++)
		claimed |= words->at[i].flags & flag;

	double *feature = claimed ? added : dropped;

	for (size_t i = 0; feature && i < words->len; i++)
		if (word_is_content(&words->at[i]) &&
		    is_governed(statement, words, i, flag, TIGHT_REACH) ==
			    claimed)
			raise_to(feature,
				 compare_uses(comparison, i, flag, claimed));
}

void polarity_compare(struct comparison *comparison)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct features *features = &comparison->features;

	pthread_once(&once, read_opposites);
	for (size_t w = 0; w < comparison->words.len; w++)
		for (size_t i = 0; i < directions.len; i++)
			if (directions.at[i].key == comparison->words.at[w].key)
				compare_direction(comparison, w,
						  directions.at[i].side);
	compare_governed(comparison, WORD_NEGATION, &features->negation_added,
			 &features->negation_dropped);
	compare_governed(comparison, WORD_HEDGE, NULL,
			 &features->hedge_dropped);
}
