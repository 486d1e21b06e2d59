/* Any text as a report, and as a provider's reply. */
#include "markdown/extraction.h"
#include "markdown/figures.h"
#include "markdown/reply.h"

#include "fuzz.h"

static void extract(struct str markdown)
{
	struct extraction extraction = {0};
	bool refused = extraction_run(&extraction, markdown, true) != NULL;

	for (size_t i = 0; !refused && i < extraction.claims.len; i++) {
		const struct claim *claim = &extraction.claims.at[i];
		struct str text =
			document_string(&extraction.document, claim->text);

		assert(text.len);
		check_utf8(text);
		assert(claim->source.start < claim->source.end &&
		       claim->source.end <= markdown.len);
		assert(claim->citations.end <= extraction.citations.len);
		states_figure(text);
	}
	extraction_release(&extraction);
}

void fuzz(struct str text)
{
	struct buf markdown = {0};

	text.len = utf8_valid_prefix(text);
	extract(reply_to_markdown(text, &markdown) ? buf_str(&markdown) : text);
	buf_release(&markdown);
}
