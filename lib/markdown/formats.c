#include "markdown/formats.h"

#include "core/mem.h"
#include "markdown/phrase.h"
#include "text/wordlist.h"

#define SNIFFED_BYTES 1024
#define PANDOC(from)                                                           \
	"convert it with 'pandoc -f " from " -t gfm --wrap=none FILE'"
#define HTML "an HTML page, not Markdown; " PANDOC("html")

static const struct {
	const char *start, *objection;
} signatures[] = {
	{"PK\3\4",
	 "a Word document (.docx) or other archive, not Markdown; " PANDOC(
		 "docx")},
	{"%PDF-", "a PDF, not Markdown; convert it with 'pdftotext FILE -'"},
	{"{\\rtf", "an RTF document, not Markdown; " PANDOC("rtf")},
	{"\xd0\xcf\x11\xe0", "an old Word document (.doc), not Markdown; "
			     "convert it with 'soffice --cat FILE'"},
	{"\x1f\x8b", "compressed; unpack it with 'zcat FILE'"},
	{"<!doctype html", HTML},
	{"<html", HTML},
	{"<head>", HTML},
	{"<body", HTML},
	{"<meta ", HTML},
	{"<?xml", HTML},
};

const char *format_objection(struct str start)
{
	struct str text = str_trim(str_slice(start, 0, SNIFFED_BYTES));

	/* Browsers note where a saved page came from. */
	if (str_starts(text, "<!--") && str_find(text, STR("-->")) != NOT_FOUND)
		text = str_trim(str_from(text, str_find(text, STR("-->")) +
						       strlen("-->")));
	for (size_t i = 0; i < COUNT(signatures); i++)
		if (str_starts_nocase(text, signatures[i].start))
			return signatures[i].objection;
	if (text.len > 3 && !text.ptr[1] && !text.ptr[3])
		return "UTF-16 text, not UTF-8; convert it with 'iconv -f "
		       "UTF-16LE -t UTF-8 FILE'";
	return NULL;
}

static bool starts_object(struct str text)
{
	return str_at(text, 0) == '{' &&
	       strchr("\"}", str_at(text, phrase_skip(text, 1, " \t\r\n")));
}

bool format_is_json(const char *name, struct str start)
{
	struct str file = str_of(name), text = str_trim(start);
	struct str suffix = phrase_word_before(file, file.len);

	if (str_at(file, file.len - suffix.len - 1) == '.' &&
	    wordlist_has("|json|jsonl|ndjson|", suffix))
		return true;
	if (str_at(text, 0) == '[')
		return starts_object(str_trim(str_from(text, 1))) ||
		       str_is(text, "[]");
	if (starts_object(text))
		return true;

	/* Records whose first line is damaged. */
	bool fenced = str_starts(text, "```") || str_starts(text, "~~~") ||
		      str_starts(text, "#");

	str_cut(&text, '\n');
	return !fenced && !str_is_nocase(suffix, "md") &&
	       str_starts(text, "{\"");
}
