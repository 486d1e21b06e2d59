#include "page/evidence.h"

#include "core/utf8.h"
#include "text/pattern.h"

#define MAX_TITLE_CHARS 200
#define MAX_MARKUP_BYTES (256 << 10)

/* What precedes a colon is no notice, as in "Page not found: why links rot". */
static void fold_part(struct str part, struct buf *out)
{
	size_t colon = str_find(part, STR(": "));

	signs_fold(part, out);
	buf_putc(out, '\n');
	if (colon != NOT_FOUND) {
		signs_fold(str_from(part, colon), out);
		buf_putc(out, '\n');
	}
}

static void fold_title(struct str title, struct buf *out)
{
	static struct pattern divider = {"[|–—·•»_｜]| [-/] |::"};
	struct match match;

	title = utf8_head(title, MAX_TITLE_CHARS);
	for (; pattern_find(&divider, title, 0, &match);
	     title = str_from(title, match.end))
		fold_part(str_slice(title, 0, match.start), out);
	fold_part(title, out);
}

/* A page that quotes a notice is not one. */
static void fold_unquoted(struct str text, struct buf *out)
{
	static struct pattern quotation = {"[\"“„«»][^\"“”„«»\\n]*[\"“”«»]"};
	struct buf unquoted = {0};
	struct match match;

	/* It may have been cut within a character. */
	text.len = utf8_valid_prefix(text);
	for (; pattern_find(&quotation, text, 0, &match);
	     text = str_from(text, match.end))
		buf_add(&unquoted, str_slice(text, 0, match.start));
	buf_add(&unquoted, text);
	signs_fold(buf_str(&unquoted), out);
	buf_release(&unquoted);
}

void evidence_fold(struct evidence *e)
{
	const struct view *view = e->view;
	struct buf *out = &e->storage;

	fold_title(view->title, out);
	fold_title(view->headline, out);
	size_t opening = out->len;

	if (view->prose < TEMPLATE_BYTES)
		fold_unquoted(view->opening, out);
	size_t text = out->len;

	if (view->prose < TITLED_BYTES)
		fold_unquoted(view->bytes ? view->text : view->opening, out);
	size_t aside = out->len;

	if (!view->bytes)
		signs_fold(view->aside, out);
	e->titles = str_slice(buf_str(out), 0, opening);
	e->opening = str_slice(buf_str(out), opening, text);
	e->text = str_slice(buf_str(out), text, aside);
	e->aside = str_from(buf_str(out), aside);
}

bool evidence_titled(const struct evidence *e, const char *list)
{
	return e->view->prose < TITLED_BYTES &&
	       signs_fill_line(list, e->titles);
}

bool evidence_says(const struct evidence *e, const char *list, size_t max_prose)
{
	return e->view->prose < max_prose && e->view->bytes < 3 * max_prose &&
	       (signs_find(list, e->text) || signs_find(list, e->titles));
}

bool evidence_is_notice(const struct evidence *e, const char *list)
{
	return (e->view->prose < THIN_BYTES && evidence_titled(e, list)) ||
	       (e->view->bytes < BARE_BYTES && signs_fill_line(list, e->text));
}

const char *evidence_in_markup(const struct evidence *e, const char *list)
{
	return signs_find(list,
			  str_slice(e->view->markup, 0, MAX_MARKUP_BYTES));
}
