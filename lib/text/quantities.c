#include "text/quantities.h"

#include <math.h>

#include "text/pattern.h"
#include "text/phrase.h"
#include "text/wordlist.h"

/* clang-format off */
#define MONTH \
	"(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|(?-i:May|MAY)|" \
	"June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|" \
	"Nov(?:ember)?|Dec(?:ember)?)\\b\\.?"
#define DAY "([0-3]?\\d)(?:st|nd|rd|th)?"
#define ONES "one|two|three|four|five|six|seven|eight|nine"
#define TENS "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
#define TEENS \
	"ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|" \
	"eighteen|nineteen"
/* What may part a number from its scale or unit. */
#define GAPS " -\u00a0\u202f\u2009"
#define NOT_IN_NAME "(?<![A-Za-z\\d_])(?<!\\d[.,])"
#define CURRENCY \
	"(?:(?:US|\\bA|\\bC)?\\$|[€£¥￥₹]|\\b(?:USD|EUR|GBP|RMB|CNY|INR|Rs))"
#define DIGITS \
	"\\d{1,3}(?:[,\\x{a0}\\x{202f}\\x{2009}]\\d{3}(?!\\d)| 000\\b)+" \
		"(?:\\.\\d+)?|" \
	"\\d{1,3}(?:\\.\\d{3}){2,}|" \
	"\\d+(?:\\.\\d+|,\\d\\d?(?![\\d,]))?"

/* Every form of date puts its month in group 1 or 3, and its day in 2. */
static struct pattern dates = {
	"(?i)" NOT_IN_NAME "(?|"
	MONTH " " DAY "\\b(?![.,]\\d\\b)|"
	"()" DAY "(?:\\.| of)? " MONTH "|"
	"(?<=\\d{4}[-/])([01]\\d)[-/]([0-3]\\d)(?!\\d)|"
	"([01]?\\d) ?月 ?([0-3]?\\d) ?[日号]|"
	"([0-3]?\\d)[/.]([0-3]?\\d)(?=[/.](?:19|20)\\d\\d\\b))"
};

/* The groups are a currency, digits, and words for a part and for its whole. */
static struct pattern numbers = {
	"(?i)(?:(" CURRENCY ")\\.? ?|" NOT_IN_NAME "(?<!(?-i:[A-Z]{2})-))"
		"(" DIGITS ")|"
	"\\b(?|(an?|" ONES ")[- ](third|quarter|fifth|tenth)s?"
		"(?= (?:of|in|and|to|over|since)\\b|[.,;]|$)|"
	"(" ONES ") (?:in|out of) (?:every )?(" ONES "|ten)|"
	"((?:" TENS ")(?:[- ](?:" ONES "))?|" TEENS "|" ONES "|"
		"(?:half )?a(?= (?:hundred|thousand|[mb]illion)\\b)|"
		"half(?= of\\b| the\\b)))\\b"
};
static struct pattern minus_before = {
	"(?:(?<=[^\\d%\\n] |[(|])-|(?<![\\d%])−|\\b(?:minus|negative) )$"
};
static struct pattern fall = {
	"(?i)\\b(?:f[ae]ll|drop|declin|decreas|down|los[st]|contract|shr[aiu]nk|"
	"reduc|lower|deficit|below|cut)"
};
/* "Fell to 2%" gives a level, whose sign is its own. */
static struct pattern level_before = {"(?i)\\b(?:to|below) $"};
static struct pattern product_before = {
	"(?:\\b(?:\\p{Lu}\\p{Ll}+\\w*|\\p{Ll}+OS|version)[ -])$"
};
/* Group 1 is the exponent's sign, and 2 its digits. */
static struct pattern power_of_ten = {
	"^ ?[×x*·] ?10(?|\\^([-−]?)(\\d\\d?)\\b|(⁻?)([⁰¹²³⁴-⁹]{1,2}))"
};
static struct pattern stated_scale = {
	"(?i)(?:\\bin |[($€£] ?)(thousand|[mb]illion)s?\\b"
};
/* clang-format on */

static struct pattern hedge_before = {
	"(?i)(?:(\\b(?:about|around|approx\\w*\\.?|roughly|nearly|almost|some|"
	"circa|estimated|close to)|[~≈约近])|"
	"(\\b(?:over|above|more than|at least|exceed\\w*|surpass\\w*|"
	"upwards of)|[>≥]|超过?|逾)|"
	"(\\b(?:under|below|(?:less|fewer) than|up to|at most)|[<≤]|不到)) ?$"};

static struct pattern range_link = {
	"^(?: ?[-–—~至到/] ?| to | and | or )(?:US)?[$€£]?$"};

static double month_number(struct str name)
{
	size_t at = str_find_nocase(STR("janfebmaraprmayjunjulaugsepoctnovdec"),
				    str_slice(name, 0, 3));

	return at == NOT_FOUND ? 0 : (double)at / 3 + 1;
}

static double spelled_value(struct str words)
{
	static const char *const lists[] = {ONES "|" TEENS, TENS};
	static const struct {
		const char *names;
		double value;
	} others[] = {{"|a|an|", 1},  {"|half|half a|", 0.5},
		      {"|third|", 3}, {"|quarter|", 4},
		      {"|fifth|", 5}, {"|tenth|", 10}};
	double sum = 0;

	for (size_t i = 0; i < COUNT(others); i++)
		if (wordlist_has(others[i].names, words))
			return others[i].value;
	while (words.len) {
		struct str word = str_cut(
			&words,
			str_find(words, STR("-")) == NOT_FOUND ? ' ' : '-');

		for (size_t list = 0; list < COUNT(lists); list++) {
			struct str rest = str_of(lists[list]);

			for (int place = 1; rest.len; place++)
				if (str_equal_nocase(str_cut(&rest, '|'), word))
					sum += list ? 10 * (place + 1) : place;
		}
	}
	return sum;
}

/* The last mark is a decimal point, unless it only separates thousands. */
static void read_digits(struct str digits, struct quantity *quantity)
{
	double whole = 0, step = 1, zeroes = 1;
	size_t marks = 0, places = 0;
	char mark = 0;

	for (size_t i = 0; i < digits.len; i++) {
		char c = digits.ptr[i];

		if (ascii_is_digit(c)) {
			whole = whole * 10 + (c - '0');
			zeroes = c == '0' ? zeroes * 10 : 1;
			places++;
		} else {
			marks = c == mark ? marks + 1 : 1;
			mark = c;
			places = 0;
		}
	}
	if ((mark == '.' && marks == 1) || (mark == ',' && places != 3))
		step = pow(10, -(double)places);
	quantity->written = whole * step;
	quantity->step = step < 1 || whole < 1 ? step : zeroes;
	if (mark == '.' && places == 3 && *digits.ptr != '0')
		quantity->other_reading = whole;
}

static struct quantity read_date(const struct match *match)
{
	struct str month = match->group[match->group[3].len ? 3 : 1];
	double day = (double)phrase_number(match->group[2], &(size_t){0});
	bool named = !ascii_is_digit(*month.ptr);
	double number = named ? month_number(month)
			      : (double)phrase_number(month, &(size_t){0});

	return (struct quantity){
		.span = {match->start, match->end},
		.hedge_start = match->start,
		.kind = QUANTITY_DAY,
		.written = number * 100 + day,
		.other_reading = named ? 0 : day * 100 + number,
		.step = 1,
		.scale = 1,
	};
}

/* The value of the "× 10^3" that begins `text`, and its `length`; or 1. */
static double power_at(struct str text, size_t *length)
{
	struct match match = {0};
	int exponent = 0;

	pattern_find(&power_of_ten, text, 0, &match);
	*length = match.end;
	for (size_t at = 0; at < match.group[2].len;) {
		int32_t c = utf8_next(match.group[2], &at);

		/* Every other digit, raised or not, ends in its own value. */
		exponent = exponent * 10 + (c == U'¹' ? 1 : c & 0xf);
	}
	return pow(10, match.group[1].len ? -exponent : exponent);
}

static void read_suffixes(struct str text, struct quantity *quantity)
{
	size_t *end = &quantity->span.end;
	size_t length;

	if (str_at(text, *end) == '+') {
		quantity->hedge = HEDGE_ABOVE;
		++*end;
	}
	quantity->scale = power_at(str_from(text, *end), &length);
	*end += length;

	size_t gap = phrase_any_at(text, *end, GAPS);

	quantity->scale *= scale_at(str_from(text, *end + gap),
				    unit_is_money(quantity->unit), &length);
	*end += length ? gap + length : 0;
	if (quantity->unit)
		return;
	gap = phrase_any_at(text, *end, GAPS);
	quantity->unit = unit_at(str_from(text, *end + gap), &length);
	if (length == 1 && str_at(text, *end) == 'm')
		quantity->other_scale = 1e6;
	*end += length ? gap + length : 0;
}

/* Looks at most `reach` bytes back from `end`. */
static bool find_before(struct pattern *pattern, struct str text, size_t end,
			size_t reach, struct match *match)
{
	size_t from = end - MIN(end, reach);

	while (from < end && utf8_is_continuation(text.ptr[from]))
		from++;
	while (end < text.len && utf8_is_continuation(text.ptr[end]))
		end++;
	return pattern_find(pattern, str_slice(text, 0, end), from, match);
}

static void read_prefixes(struct str text, struct quantity *quantity)
{
	struct span *span = &quantity->span;
	struct match match;

	quantity->negative =
		find_before(&minus_before, text, span->start, 10, &match);
	if (quantity->negative)
		span->start = match.start;
	quantity->falling =
		find_before(&fall, text, MIN(text.len, span->end + 24), 80,
			    NULL) &&
		!find_before(&level_before, text, span->start, 6, NULL);
	quantity->hedge_start = span->start;
	if (!find_before(&hedge_before, text, span->start, 20, &match))
		return;
	quantity->hedge_start = match.start;
	quantity->hedge = match.group[1].ptr   ? HEDGE_ABOUT
			  : match.group[2].ptr ? HEDGE_ABOVE
					       : HEDGE_BELOW;
}

/* Makes a stretch of years of "1990s" and of "16th century". */
static bool read_era(struct str text, bool could_be_year,
		     struct quantity *quantity)
{
	static struct pattern century = {"(?i)^(?:st|nd|rd|th)[ -]centur\\w+"};
	struct str rest = str_from(text, quantity->span.end);
	struct match match;

	if (could_be_year && str_starts(rest, "s")) {
		quantity->span.end++;
		quantity->step = fmod(quantity->written, 100) < 1 ? 100 : 10;
	} else if (pattern_find(&century, rest, 0, &match)) {
		quantity->span.end += match.end;
		quantity->written = (quantity->written - 1) * 100;
		quantity->step = 100;
	} else {
		return false;
	}
	quantity->kind = QUANTITY_YEAR;
	return true;
}

static struct quantity read_number(struct str text, const struct match *match)
{
	struct quantity quantity = {
		.span = {match->start, match->end},
		.step = 1,
		.scale = 1,
	};
	struct str digits = match->group[2];
	size_t length;

	read_prefixes(text, &quantity);
	if (match->group[1].ptr)
		quantity.unit = unit_at(match->group[1], &length);
	if (digits.ptr)
		read_digits(digits, &quantity);
	else
		quantity.written = spelled_value(match->group[3]);

	if (match->group[4].ptr) {
		quantity.written /= spelled_value(match->group[4]);
		quantity.step = 0.04;
		return quantity;
	}

	bool could_be_year = digits.len == 4 && !quantity.unit &&
			     quantity.written >= 1000 &&
			     quantity.written < 2200;

	if (read_era(text, could_be_year, &quantity))
		return quantity;
	read_suffixes(text, &quantity);
	if (could_be_year && quantity.span.end == match->end) {
		quantity.kind = QUANTITY_YEAR;
		quantity.step = 1;
	}
	quantity.is_version =
		quantity.step < 1 && quantity.written >= 1 &&
		quantity.span.end == match->end && !quantity.unit &&
		find_before(&product_before, text, match->start, 24, NULL);
	return quantity;
}

/* "5 to 10 million" shares its ending, and "2019-20" its century. */
static void join_range(struct str text, struct quantity *low,
		       struct quantity *high)
{
	struct str between = str_slice(text, low->span.end, high->span.start);

	/* Not "rose 19% to $5 billion". */
	if (high->kind != QUANTITY_AMOUNT ||
	    (low->unit && high->unit && low->unit != high->unit) ||
	    (unit_is_percent(low->unit) && !high->unit) ||
	    !pattern_find(&range_link, between, 0, NULL))
		return;
	low->in_range = high->in_range = true;
	if (low->kind == QUANTITY_YEAR && *between.ptr != ' ' &&
	    high->span.end - high->span.start == 2 &&
	    high->written > fmod(low->written, 100)) {
		high->written += low->written - fmod(low->written, 100);
		high->kind = QUANTITY_YEAR;
		high->step = 1;
	} else if (low->kind == QUANTITY_DAY && !high->unit &&
		   high->written <= 31 && high->scale <= 1) {
		high->written += low->written - fmod(low->written, 100);
		high->kind = QUANTITY_DAY;
	} else if (low->kind == QUANTITY_AMOUNT) {
		if (low->scale <= 1 && low->written < high->written)
			low->scale = high->scale;
		if (!low->unit)
			low->unit = high->unit;
		else if (!high->unit && unit_is_money(low->unit))
			high->unit = low->unit;
	}
}

/* "Revenue, in millions" may hold for each later amount that has no scale. */
static void apply_stated_scales(struct str text, struct quantity *found,
				size_t count)
{
	struct match next;
	bool has_next = pattern_find(&stated_scale, text, 0, &next);
	double scale = 0;
	size_t length;

	for (size_t i = 0; i < count; i++) {
		while (has_next && next.end <= found[i].span.start) {
			scale = scale_at(next.group[1], true, &length);
			has_next = pattern_find(&stated_scale, text, next.end,
						&next);
		}
		if (found[i].scale <= 1 &&
		    (!found[i].unit || unit_is_money(found[i].unit)))
			found[i].other_scale = scale;
	}
}

void quantities_find(struct str text, struct quantities *out)
{
	struct match date = {0}, number;
	bool has_date = pattern_find(&dates, text, 0, &date);
	size_t first = out->len;

	for (size_t at = 0;;) {
		bool has_number = pattern_find(&numbers, text, at, &number);
		struct quantity found;

		if (has_date && date.start < at)
			has_date = pattern_find(&dates, text, at, &date);
		if (has_date && (!has_number || date.start <= number.start))
			found = read_date(&date);
		else if (has_number)
			found = read_number(text, &number);
		else
			break;
		if (out->len > first)
			join_range(text, &out->at[out->len - 1], &found);
		vec_push(out, found);
		at = found.span.end;
	}
	if (out->len > first)
		apply_stated_scales(text, out->at + first, out->len - first);
}
