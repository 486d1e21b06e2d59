#include "page/extent.h"

#include "page/route.h"
#include "page/signs.h"

/* A longer text is more likely the whole article, above a standing offer. */
#define MAX_OPENING_BYTES 2500
#define MAX_DECLARED_OPENING_BYTES 6000
#define GATE_WINDOW_BYTES 1000
#define MAX_GATE_LINE 300

#define MAX_ABSTRACT_BYTES 5000
#define MAX_HEADING_BYTES 40
#define LONG_PARAGRAPH_BYTES 600

/* Where the first line that bars the way starts, or NOT_FOUND. */
static size_t find_gate(struct str text)
{
	if (!signs_occur("gate", text))
		return NOT_FOUND;
	for (struct str rest = text; rest.len;) {
		size_t start = text.len - rest.len;
		struct str line = str_cut(&rest, '\n');

		if (line.len <= MAX_GATE_LINE && signs_occur("gate", line) &&
		    signs_occur("offer",
				str_slice(text, start, start + MAX_GATE_LINE)))
			return start;
	}
	return NOT_FOUND;
}

void extent_find_paywall(struct page *page, struct str after,
			 struct pay_signs signs)
{
	struct str text = buf_str(&page->text);
	size_t limit =
		signs.declared ? MAX_DECLARED_OPENING_BYTES : MAX_OPENING_BYTES;

	if (text.len > limit + GATE_WINDOW_BYTES)
		return;
	size_t gate = find_gate(text);

	/* An offer above the text only advertises. */
	if (gate != NOT_FOUND && text.len - gate > GATE_WINDOW_BYTES)
		gate = NOT_FOUND;
	if (gate == NOT_FOUND &&
	    find_gate(str_slice(after, 0, GATE_WINDOW_BYTES)) != NOT_FOUND)
		gate = text.len;
	if (gate == NOT_FOUND &&
	    (signs.boxed || (signs.declared && (str_ends(text, "…\n") ||
						str_ends(text, "...\n")))))
		gate = text.len;
	if (gate > limit)
		return;
	page->text.len = gate;
	page->partial = "paywall";
	page_set_state(page, STATE_PAYWALL,
		       gate ? "only the opening is free to read"
			    : "the page is for subscribers");
}

/* References make a landing page long too, but not its paragraphs. */
static bool is_whole_work(struct str text)
{
	size_t paragraphs = 0, sections = 0;

	if (text.len <= MAX_ABSTRACT_BYTES)
		return false;
	while (text.len) {
		struct str line = str_cut(&text, '\n');

		paragraphs += line.len >= LONG_PARAGRAPH_BYTES;
		sections += line.len <= MAX_HEADING_BYTES &&
			    signs_occur("section", line);
	}
	return paragraphs >= (sections >= 2 ? 5 : 10);
}

void extent_find_abstract(struct page *page)
{
	if (is_whole_work(buf_str(&page->text))) {
		free(page->full_text_url);
		page->full_text_url = NULL;
	} else {
		page->partial = "abstract";
	}
}

char *extent_arxiv_pdf(struct str url)
{
	struct route_parts parts = route_split(url);

	if (!(str_is(parts.host, "arxiv.org") ||
	      str_ends(parts.host, ".arxiv.org")) ||
	    !str_starts(parts.path, "/abs/"))
		return NULL;
	return xasprintf("%.*s/pdf/%.*s",
			 (int)(parts.place.len - parts.path.len), url.ptr,
			 STR_ARG(str_from(parts.path, strlen("/abs/"))));
}
