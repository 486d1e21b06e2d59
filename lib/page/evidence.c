#include "page/evidence.h"

#include "core/utf8.h"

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
	static const char *const dividers[] = {"|", " - ", "–", "—",  "::", "·",
					       "•", "»",   "_", "｜", " / "};
	size_t start = 0;

	title = utf8_head(title, MAX_TITLE_CHARS);
	for (size_t at = 0; at < title.len; at++)
		for (size_t i = 0; i < COUNT(dividers); i++)
			if (title.ptr[at] == *dividers[i] &&
			    str_starts(str_from(title, at), dividers[i])) {
				fold_part(str_slice(title, start, at), out);
				start = at;
			}
	fold_part(str_from(title, start), out);
}

/* A page that quotes a notice is not one. */
static void fold_unquoted(struct str text, struct buf *out)
{
	struct buf unquoted = {0};
	size_t opened = NOT_FOUND;

	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);
		bool is_mark = c == '"' || (c >= u'“' && c <= u'„') ||
			       c == u'«' || c == u'»';

		if (is_mark && opened != NOT_FOUND)
			unquoted.len = opened;
		if (is_mark || c == '\n')
			opened = is_mark && opened == NOT_FOUND ? unquoted.len
								: NOT_FOUND;
		utf8_put(&unquoted, c);
	}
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
