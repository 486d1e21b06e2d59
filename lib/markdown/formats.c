#include "markdown/formats.h"

#include "text/phrase.h"
#include "text/wordlist.h"

#define SNIFFED_BYTES 1024
#define PANDOC(from)                                                           \
	"convert it with 'pandoc -f " from " -t gfm --wrap=none FILE'"

static const struct {
	const char *starts, *objection;
} signatures[] = {
	{"|pk\3\4|",
	 "a Word document (.docx) or other archive, not Markdown; " PANDOC(
		 "docx")},
	{"|%pdf-|", "a PDF, not Markdown; convert it with 'pdftotext FILE -'"},
	{"|{\\rtf|", "an RTF document, not Markdown; " PANDOC("rtf")},
	{"|\xd0\xcf\x11\xe0|", "an old Word document (.doc), not Markdown; "
			       "convert it with 'soffice --cat FILE'"},
	{"|\x1f\x8b|", "compressed; unpack it with 'zcat FILE'"},
	{"|<!doctype html|<html|<head>|<body|<meta |<?xml|",
	 "an HTML page, not Markdown; " PANDOC("html")},
};

const char *format_objection(const char *name, struct str start)
{
	struct str text = str_trim(str_slice(start, 0, SNIFFED_BYTES));
	size_t comment = str_find(text, STR("-->"));

	/* Browsers note where a saved page came from. */
	if (str_starts(text, "<!--") && comment != NOT_FOUND)
		text = str_trim(str_from(text, comment + strlen("-->")));
	for (size_t i = 0; i < COUNT(signatures); i++)
		if (wordlist_prefix(signatures[i].starts, text))
			return signatures[i].objection;
	if (text.len > 3 && !text.ptr[1] && !text.ptr[3])
		return "UTF-16 text, not UTF-8; convert it with 'iconv -f "
		       "UTF-16LE -t UTF-8 FILE'";
	if (wordlist_suffix("|.csv|.tsv|", str_of(name)))
		return "a table, not Markdown; give one JSON object a row, as "
		       "'mlr --icsv --ojsonl cat FILE' does";
	return NULL;
}

static bool starts_object(struct str text)
{
	return str_at(text, 0) == '{' &&
	       strchr("\"}", str_at(text, phrase_skip(text, 1, " \t\r\n")));
}

bool format_is_json(const char *name, struct str start)
{
	struct str text = str_trim(start);

	if (wordlist_suffix("|.json|.jsonl|.ndjson|", str_of(name)) ||
	    starts_object(text))
		return true;
	if (str_at(text, 0) == '[')
		return starts_object(str_trim(str_from(text, 1))) ||
		       str_is(text, "[]");

	/* Records whose first line is damaged. */
	return !wordlist_prefix("|```|~~~|#|", str_cut(&text, '\n')) &&
	       !wordlist_suffix("|.md|", str_of(name)) &&
	       str_starts(text, "{\"");
}
