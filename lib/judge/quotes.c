#include "judge/quotes.h"

#include <utf8proc.h>

#include "core/utf8.h"
#include "text/pattern.h"

#define FOLDING                                                                \
	(UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD |            \
	 UTF8PROC_IGNORE)
#define LONGEST_DECOMPOSITION 18
#define MINUS_SIGN 0x2212
#define IDEOGRAPHIC_STOP 0x3002
/* Thai and its neighbours, and then the ideographs, put no spaces in. */
#define SPACED_LETTER                                                          \
	"(?:(?![\\x{e00}-\\x{1dff}\\x{2e80}-\\x{10ffff}])[\\pL\\p{Mn}\\p{Mc}]" \
	")"
/* Bounds the time that a text of one repeated word can take. */
#define MAX_CANDIDATES 1000
/* A quotation this long is no accident, even if it stops short of a plural. */
#define MIN_UNFINISHED_BYTES 16

static bool is_dash(int32_t c)
{
	return c == MINUS_SIGN || utf8proc_category(c) == UTF8PROC_CATEGORY_PD;
}

static bool is_letter(int32_t c)
{
	utf8proc_category_t kind = utf8proc_category(c);

	return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_MC;
}

/* Quotation marks, Markdown's emphasis, spaces and invisible characters. */
static bool is_ignored(int32_t c)
{
	static const int32_t marks[] = {'"',  '\'',  '`',   '*',   U'ʼ', U'‚',
					U'„', U'「', U'」', U'『', U'』'};
	utf8proc_category_t kind = utf8proc_category(c);

	for (size_t i = 0; i < COUNT(marks); i++)
		if (c == marks[i])
			return true;
	return kind == UTF8PROC_CATEGORY_PI || kind == UTF8PROC_CATEGORY_PF ||
	       (kind >= UTF8PROC_CATEGORY_ZS && kind <= UTF8PROC_CATEGORY_CF);
}

/* Of the dash at [start, end): "-5" and "3 - 5", but not "COVID-19". */
static bool is_sign_or_range(struct str text, size_t start, size_t end)
{
	if (str_at(text, end) == ' ')
		end++;
	return ascii_is_digit(str_at(text, end)) &&
	       !is_letter(utf8_before(text, start));
}

static void add_folded(struct quotable *out, int32_t c, size_t origin)
{
	utf8_put(&out->folded, c);
	while (out->origins.len < out->folded.len)
		vec_push(&out->origins, (uint32_t)origin);
}

static void add_decomposed(struct quotable *out, int32_t c, size_t origin)
{
	int32_t parts[LONGEST_DECOMPOSITION];
	utf8proc_ssize_t count =
		utf8proc_decompose_char(c, parts, COUNT(parts), FOLDING, NULL);

	for (int i = 0; i < count && i < LONGEST_DECOMPOSITION; i++)
		if (!is_ignored(parts[i]))
			add_folded(out,
				   parts[i] == IDEOGRAPHIC_STOP ? '.'
								: parts[i],
				   origin);
}

void quotable_init(struct quotable *quotable, struct str text)
{
	*quotable = (struct quotable){text};
	for (size_t at = 0; at < text.len;) {
		size_t origin = at;
		int32_t c = utf8_next(text, &at);

		if (ascii_is_space(c))
			continue;
		if (ascii_is_alnum(c))
			add_folded(quotable, ascii_lower((char)c), origin);
		else if (!is_dash(c))
			add_decomposed(quotable, c, origin);
		else if (is_sign_or_range(text, origin, at))
			add_folded(quotable, '-', origin);
	}
}

void quotable_release(struct quotable *quotable)
{
	buf_release(&quotable->folded);
	vec_release(&quotable->origins);
}

/* Whether `at` is inside a number, a word or "can't". */
static bool splits_token(struct str text, size_t at)
{
	static struct pattern inside = {
		"\\G(?:(?<=\\d)[.,]?\\d|(?<=\\d[.,])\\d|(?<=n)['’]t|"
		"(?<=" SPACED_LETTER ")" SPACED_LETTER ")"};

	return pattern_find(&inside, text, at, NULL);
}

/* A leading minus, or the first half of "non-toxic", changes the sense. */
static bool follows_hyphen(struct str text, size_t at)
{
	int32_t before = utf8_before(text, at);

	return (before == '-' || before == MINUS_SIGN) &&
	       str_at(text, at - 2) != '-';
}

/* Moves `end` over the rest of its word, unless that turns the sense. */
static size_t finish_word(struct str text, size_t end)
{
	static struct pattern rest = {"\\G(?<=" SPACED_LETTER ")"
				      "(?!not|less|n['’]t)" SPACED_LETTER "++"};
	struct match match;

	return pattern_find(&rest, text, end, &match) ? match.end : end;
}

static struct str find_folded(const struct quotable *source, struct str needle)
{
	size_t from = 0;

	for (int tried = 0; needle.len && tried < MAX_CANDIDATES; tried++) {
		size_t offset = str_find(
			str_from(buf_str(&source->folded), from), needle);

		if (offset == NOT_FOUND)
			break;
		from += offset;

		size_t start = source->origins.at[from];
		size_t end = source->origins.at[from + needle.len - 1];

		utf8_next(source->text, &end);
		if (needle.len >= MIN_UNFINISHED_BYTES)
			end = finish_word(source->text, end);
		if (!splits_token(source->text, start) &&
		    !splits_token(source->text, end) &&
		    !follows_hyphen(source->text, start))
			return str_slice(source->text, start, end);
		from++;
	}
	return (struct str){0};
}

/* Folding drops quotation marks, so take back those that the quote has too. */
static struct str widen(struct str text, struct str found, struct str quote)
{
	size_t start = (size_t)(found.ptr - text.ptr), end = start + found.len;
	int32_t before = utf8_before(text, start);
	int32_t after = utf8_at(text, end);

	if (before > ' ' && is_ignored(before) && is_ignored(utf8_at(quote, 0)))
		utf8_previous(text, &start);
	if (after > ' ' && is_ignored(after) &&
	    is_ignored(utf8_before(quote, quote.len)))
		utf8_next(text, &end);
	return str_slice(text, start, end);
}

struct str quotable_find(const struct quotable *quotable, struct str quote)
{
	struct quotable wanted;

	quotable_init(&wanted, str_trim(quote));

	struct str needle = buf_str(&wanted.folded);
	struct str found = find_folded(quotable, needle);

	/* A quotation is often closed with a stop that the source lacks. */
	if (!found.len && needle.len &&
	    strchr(".,;:", needle.ptr[needle.len - 1]))
		found = find_folded(quotable,
				    str_slice(needle, 0, needle.len - 1));
	if (found.len)
		found = widen(quotable->text, found, wanted.text);
	quotable_release(&wanted);
	return found;
}

struct str quote_next_piece(struct str *rest)
{
	static struct pattern ellipsis = {
		"\\[(?:\\.{3}|…)\\]|\\(\\.{3}\\)|\\.{3}|\\. \\. \\.|…"};
	struct str text = *rest;
	struct match gap = {text.len, text.len};

	pattern_find(&ellipsis, text, 0, &gap);
	*rest = str_from(text, gap.end);
	return str_trim(str_slice(text, 0, gap.start));
}
