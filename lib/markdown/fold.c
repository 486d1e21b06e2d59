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

/* Whether a character of the table can start with this byte. */
static bool may_fold(unsigned char c)
{
	return c < ' ' || (c >= 0xc2 && (c <= 0xe3 || c == 0xef));
}

void fold_text(struct str source, struct traced *out)
{
	size_t copied = 0;

	for (size_t at = 0; at < source.len;) {
		if (!may_fold((unsigned char)source.ptr[at])) {
			at++;
			continue;
		}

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
