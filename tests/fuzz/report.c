/* The bounds of four sentences, a byte each, and then a report to draw. */
#include "report/document.h"
#include "text/wordlist.h"

#define SENTENCES 4

#include "fuzz.h"

static const char our_tags[] =
	"|a|b|blockquote|br|code|div|h1|h2|h3|h4|h5|h6|"
	"hr|i|li|ol|p|pre|s|span|sub|sup|table|td|tr|ul|";

static void check_tags(struct str html)
{
	bool in_sentence = false;

	for (str_cut(&html, '<'); html.len; str_cut(&html, '<')) {
		struct str tag = str_cut(&html, '>'), name = str_cut(&tag, ' ');
		bool closing = str_starts(name, "/");

		name = str_from(name, closing);
		assert(wordlist_has(our_tags, name));
		if (str_is(name, "a") && tag.len)
			assert(str_starts_nocase(tag, "href=\"http"));
		if (str_is(name, "span")) {
			assert(closing == in_sentence);
			in_sentence = !closing;
		}
	}
	assert(!in_sentence);
}

void fuzz(struct str input)
{
	struct audit_sentence sentences[SENTENCES] = {0};
	struct buf html = {0};
	size_t at = 0;

	for (size_t i = 0; i < SENTENCES; i++) {
		sentences[i].start = (uint8_t)str_at(input, at++);
		sentences[i].end = (uint8_t)str_at(input, at++);
	}
	document_render(&html, str_from(input, at), sentences, SENTENCES);
	check_tags(buf_str(&html));
	buf_release(&html);
}
