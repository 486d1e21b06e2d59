#include "report/links.h"

/* The fewer words a browser must match, the less our copy can differ. */
#define ANCHOR_WORDS 4

bool link_is_web(struct str url)
{
	return str_starts_nocase(url, "https://") ||
	       str_starts_nocase(url, "http://");
}

void link_encode(struct buf *out, struct str text, const char *kept)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if (ascii_is_alnum(c) || (c && strchr(kept, c)))
			buf_putc(out, c);
		else
			buf_printf(out, "%%%02X", (unsigned char)c);
	}
}

static struct str before(struct str text, struct str mark)
{
	return str_slice(text, 0, str_find(text, mark));
}

/* A text fragment cannot cross a block's edge, which a line or a cell has. */
static void add_text_fragment(struct buf *out, struct str quote)
{
	struct str block =
		str_trim(before(before(quote, STR("\n")), STR(" | ")));
	size_t head = 0, tail = block.len;

	for (int words = 0; head < block.len; head++)
		if (block.ptr[head] == ' ' && ++words == ANCHOR_WORDS)
			break;
	for (int words = 0; tail > head; tail--)
		if (block.ptr[tail - 1] == ' ' && ++words == ANCHOR_WORDS)
			break;
	buf_puts(out, ":~:text=");
	if (tail > head) {
		link_encode(out, str_slice(block, 0, head), ".");
		buf_putc(out, ',');
		block = str_from(block, tail);
	}
	link_encode(out, block, ".");
}

void link_to_passage(struct buf *out, struct str url, struct str quote,
		     unsigned page)
{
	struct str fragment = str_from(url, str_find(url, STR("#")));

	if (!link_is_web(url))
		return;
	buf_add(out, before(url, STR("#")));
	if (page) {
		buf_printf(out, "#page=%u", page);
	} else if (quote.len) {
		/* What the fragment already says may be a script's route. */
		buf_add(out,
			fragment.len ? before(fragment, STR(":~:")) : STR("#"));
		add_text_fragment(out, quote);
	} else {
		buf_add(out, fragment);
	}
}
