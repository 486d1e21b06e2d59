/* Undoing what Windows, word processors and input methods do to text. */
#include "markdown/stages.h"

#include "core/utf8.h"

/* In order of code point. */
static const struct {
	int32_t first, last;
	const char *plain;
} folds[] = {
	{0x00, 0x08, ""},
	{0x0b, 0x0d, "\n"},
	{0x0e, 0x1f, ""},
	{0xa0, 0xa0, " "},
	{0xad, 0xad, ""},
	{0x2000, 0x200a, " "},
	{0x200b, 0x200b, ""},
	{0x200e, 0x200f, ""},
	{U'‘', U'’', "'"},
	{U'“', U'”', "\""},
	{0x2028, 0x2029, "\n"},
	{0x202f, 0x202f, " "},
	{0x2060, 0x2060, ""},
	/* The tokens' own brackets. */
	{U'⸠', U'⸡', ""},
	{0x3000, 0x3000, " "},
	{0xfeff, 0xfeff, ""},
	{U'（', U'（', "("},
	{U'）', U'）', ")"},
	{U'［', U'［', "["},
	{U'］', U'］', "]"},
};

static const char *plain_form(int32_t c)
{
	for (size_t i = 0; i < COUNT(folds) && c >= folds[i].first; i++)
		if (c <= folds[i].last)
			return folds[i].plain;
	return NULL;
}

/* How many bytes come before one that may start a character of the table. */
static size_t plain_length(struct str text)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);
	size_t at = 0;

	/* A byte borrows if it is a control. */
	for (uint64_t word; at + sizeof(word) <= text.len; at += sizeof(word)) {
		memcpy(&word, text.ptr + at, sizeof(word));
		if ((word | (word - ones * ' ')) & ones * 0x80)
			break;
	}
	for (unsigned char c; at < text.len; at++) {
		c = (unsigned char)text.ptr[at];
		if (c < ' ' || (c >= 0xc2 && c <= 0xe3) || c == 0xef)
			break;
	}
	return at;
}

void fold_text(struct str source, struct traced *out)
{
	size_t copied = 0;

	traced_reserve(out, source.len);
	for (size_t at = 0;
	     (at += plain_length(str_from(source, at))) < source.len;) {
		size_t start = at;
		const char *plain = plain_form(utf8_next(source, &at));

		if (!plain)
			continue;
		traced_quote(out, str_slice(source, copied, start), copied);
		if (!str_starts(str_from(source, start), "\r\n"))
			traced_add(out, str_of(plain), start);
		copied = at;
	}
	traced_quote(out, str_from(source, copied), copied);
}
