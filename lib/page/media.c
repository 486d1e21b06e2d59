#include "page/media.h"

#include "core/mem.h"
#include "core/utf8.h"
#include "page/charset.h"
#include "text/wordlist.h"

#define SNIFF_BYTES 1024

static const struct {
	const char *magic, *type;
} signatures[] = {
	{"\x89PNG", "image/png"},
	{"\xff\xd8\xff", "image/jpeg"},
	{"bplist00", "application/x-webarchive"},
	{"PK\x03\x04", "application/zip"},
	{"\x1f\x8b", "application/gzip"},
	{"\x28\xb5\x2f\xfd", "application/zstd"},
	{"\x1a\x45\xdf\xa3", "video/webm"},
	{"%!PS", "application/postscript"},
	{"{\\rtf", "application/rtf"},
};

/* The usual type of each format, and the endings that name it. */
static const struct {
	const char *usual, *endings;
} types[] = {
	[FORMAT_BINARY] = {"application/octet-stream",
			   "|application/octet-stream|"},
	[FORMAT_PDF] = {"application/pdf", "|application/pdf|"},
	[FORMAT_HTML] = {"text/html", "|text/html|application/xhtml+xml|"},
	[FORMAT_XML] = {"application/xml", "|xml|"},
	[FORMAT_JSON] = {"application/json", "|json|"},
	[FORMAT_CSV] = {"text/csv", "|text/csv|tab-separated-values|"},
	[FORMAT_MARKDOWN] = {"text/markdown", "|markdown|"},
	[FORMAT_PLAIN] = {"text/plain", "|text/plain|"},
};

static enum format format_named(struct str type)
{
	for (enum format format = 0; format < COUNT(types); format++)
		if (wordlist_suffix(types[format].endings, type))
			return format;
	return str_starts_nocase(type, "text/") ? FORMAT_PLAIN : FORMAT_BINARY;
}

static bool looks_binary(struct str start)
{
	size_t controls = 0;

	for (size_t i = 0; i < start.len; i++)
		controls += (unsigned char)start.ptr[i] < ' ' &&
			    !ascii_is_space(start.ptr[i]) &&
			    start.ptr[i] != '\x1b';
	return controls > 2 && controls * 25 > start.len;
}

static bool looks_like_html(struct str start)
{
	return str_starts(start, "<") &&
	       (str_find_nocase(start, STR("<!doctype html")) != NOT_FOUND ||
		str_find_nocase(start, STR("<html")) != NOT_FOUND);
}

static enum format sniff(struct str type, struct str start)
{
	enum format named = format_named(type);
	size_t pdf = str_find(start, STR("%PDF-"));
	bool is_wide = charset_has_utf16_mark(start) ||
		       (start.len > 3 && start.ptr[0] == '<' && !start.ptr[1] &&
			!start.ptr[3]);

	/* Readers allow junk before the mark, but a page may quote it. */
	if (pdf != NOT_FOUND &&
	    (named <= FORMAT_PDF || !str_trim(str_slice(start, 0, pdf)).len))
		return FORMAT_PDF;
	if (looks_like_html(start))
		return FORMAT_HTML;
	if ((looks_binary(start) && !is_wide) ||
	    wordlist_prefix("|image/|video/|audio/|", type))
		return FORMAT_BINARY;
	if (named > FORMAT_PDF)
		return named;
	if (str_starts(start, "<?xml"))
		return FORMAT_XML;
	if (str_starts(start, "<") || is_wide)
		return FORMAT_HTML;
	return str_starts(start, "{") || str_starts(start, "[{") ? FORMAT_JSON
								 : FORMAT_PLAIN;
}

struct media media_of(struct str content_type, struct str body)
{
	struct str type = str_trim(str_cut(&content_type, ';'));
	struct str start = str_slice(body, 0, SNIFF_BYTES);
	enum format named = format_named(type);
	bool names_file = type.len && named == FORMAT_BINARY;

	for (size_t i = 0; i < COUNT(signatures); i++)
		if (str_starts(start, signatures[i].magic))
			return (struct media){
				FORMAT_BINARY,
				names_file ? type : str_of(signatures[i].type)};
	enum format format = sniff(type, str_trim(utf8_without_bom(start)));

	if (!type.len || format != named)
		type = str_of(types[format].usual);
	return (struct media){format, type};
}
