#include "page/charset.h"

#include <errno.h>
#include <iconv.h>

#include "core/utf8.h"
#include "text/wordlist.h"

#define DECLARATION_WINDOW 65536
#define MAX_LABEL 32

/* Pages name a charset and use its superset, as the Encoding Standard notes. */
static const struct {
	const char *charset, *labels;
} supersets[] = {
	{"CP1252", "|ascii|us-ascii|latin1|iso-8859-1|iso8859-1|"},
	{"CP1254", "|iso-8859-9|"},
	{"CP874", "|tis-620|"},
	{"ISO-8859-8", "|iso-8859-8-i|"},
	{"GB18030", "|gb2312|gbk|x-gbk|"},
	{"BIG5-HKSCS", "|big5|"},
	{"CP932", "|shift_jis|shift-jis|sjis|x-sjis|"},
	{"EUC-JP-MS", "|euc-jp|"},
	{"CP949", "|euc-kr|ks_c_5601-1987|"},
};

bool charset_convert(struct str bytes, const char *charset, struct buf *out)
{
	iconv_t converter = iconv_open("UTF-8", charset);
	char *in = (char *)bytes.ptr;

	if ((intptr_t)converter == -1)
		return false;
	while (bytes.len) {
		size_t room = bytes.len * 2 + 16;
		char *end = buf_reserve(out, room);
		size_t result = iconv(converter, &in, &bytes.len, &end, &room);

		out->len = (size_t)(end - out->ptr);
		if (result == SIZE_MAX && errno != E2BIG && bytes.len) {
			size_t unit = strncmp(charset, "UTF-16", 6) ? 1 : 2;

			utf8_put(out, UTF8_REPLACEMENT);
			in += MIN(unit, bytes.len);
			bytes.len -= MIN(unit, bytes.len);
		}
	}
	iconv_close(converter);
	return true;
}

bool charset_has_utf16_mark(struct str bytes)
{
	return str_starts(bytes, "\xff\xfe") || str_starts(bytes, "\xfe\xff");
}

/* The value after `key`, as in `charset = "koi8-r"`. */
static struct str label_after(struct str text, struct str key)
{
	size_t at = str_find_nocase(text, key), end;

	if (at == NOT_FOUND)
		return (struct str){0};
	at += key.len;
	while (str_at(text, at) && strchr(" =\"'", text.ptr[at]))
		at++;
	for (end = at; end < text.len && end - at < MAX_LABEL; end++)
		if (!ascii_is_alnum(text.ptr[end]) && text.ptr[end] != '-' &&
		    text.ptr[end] != '_')
			break;
	return str_slice(text, at, end);
}

static struct str declared_label(struct str bytes)
{
	struct str rest = str_slice(bytes, 0, DECLARATION_WINDOW), label = {0};

	while (rest.len && !label.len) {
		str_cut(&rest, '<');
		if (str_starts_nocase(rest, "meta"))
			label = label_after(str_cut(&rest, '>'),
					    STR("charset"));
		else if (str_starts(rest, "?xml"))
			label = label_after(str_cut(&rest, '>'),
					    STR("encoding"));
	}
	return label;
}

/* A label of Unicode is passed over: the bytes have already belied it. */
static bool convert_labelled(struct str bytes, struct str label,
			     struct buf *out)
{
	if (!label.len || wordlist_prefix("|utf|unicode|", label))
		return false;
	for (size_t i = 0; i < COUNT(supersets); i++)
		if (wordlist_has(supersets[i].labels, label))
			label = str_of(supersets[i].charset);
	char *charset = str_dup(label);
	bool known = charset_convert(bytes, charset, out);

	free(charset);
	return known;
}

/* Chance makes a few valid sequences of other charsets, but never most. */
static bool is_damaged_utf8(struct str bytes)
{
	size_t valid = 0, invalid = 0;

	for (size_t at = 0; at < bytes.len;) {
		size_t start = at;
		int32_t character = utf8_next(bytes, &at);

		valid += at - start > 1;
		invalid += at - start == 1 && character == UTF8_REPLACEMENT;
	}
	return valid > 2 * invalid;
}

struct str charset_decode(struct str bytes, struct str content_type,
			  struct buf *scratch)
{
	struct str sent = label_after(content_type, STR("charset"));
	bool marked = str_starts(bytes, UTF8_BOM);

	scratch->len = 0;
	bytes = utf8_without_bom(bytes);
	if (charset_has_utf16_mark(bytes))
		charset_convert(bytes, "UTF-16", scratch);
	else if (str_starts_nocase(sent, "utf-16") &&
		 str_find(str_slice(bytes, 0, 64), STR("\0")) != NOT_FOUND)
		charset_convert(bytes, bytes.ptr[0] ? "UTF-16LE" : "UTF-16BE",
				scratch);
	else if (str_find(bytes, STR("\x1b")) != NOT_FOUND &&
		 str_find(bytes, STR("\x1b$B")) != NOT_FOUND)
		charset_convert(bytes, "ISO-2022-JP", scratch);
	else if (utf8_valid_prefix(bytes) == bytes.len)
		return bytes;
	else if (marked || is_damaged_utf8(bytes))
		for (size_t at = 0; at < bytes.len;)
			utf8_put(scratch, utf8_next(bytes, &at));
	else if (!convert_labelled(bytes, sent, scratch) &&
		 !convert_labelled(bytes, declared_label(bytes), scratch))
		charset_convert(bytes, "CP1252", scratch);
	return buf_str(scratch);
}
