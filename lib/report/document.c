/*
 * cmark-gfm does not know where its inline nodes lie. So marks are written
 * into the Markdown, around each sentence, and found again in the tree's text.
 */
#include "report/document.h"

#include <cmark-gfm-core-extensions.h>
#include <stdio.h>

#include "core/digest.h"
#include "core/utf8.h"
#include "markdown/bounds.h"
#include "report/links.h"

/* Punctuation, so that emphasis next to a mark still opens and closes. */
#define MARK_OPEN "\u2e26"
#define MARK_CLOSE "\u2e27"

#define WORD_JOINER "\u2060"

/* cmark copies a link's definition for each use. */
#define MAX_COPIED_BYTES ((size_t)64 << 20)

enum style {
	STYLE_STRONG,
	STYLE_EMPHASIS,
	STYLE_STRUCK,
	STYLE_CODE,
	STYLE_RAISED,
	STYLE_LOWERED,
	STYLE_LINK,
	STYLE_COUNT,
};

/* By the name of a node's type, or by the report's own tag. */
static const struct {
	const char *node, *tag;
} styles[STYLE_COUNT] = {
	[STYLE_STRONG] = {"strong", "b"},
	[STYLE_EMPHASIS] = {"emph", "i"},
	[STYLE_STRUCK] = {"strikethrough", "s"},
	[STYLE_CODE] = {"code", "code"},
	[STYLE_RAISED] = {NULL, "sup"},
	[STYLE_LOWERED] = {NULL, "sub"},
	[STYLE_LINK] = {"link", "a"},
};

static const struct {
	const char *node, *open, *close;
} blocks[] = {
	{"paragraph", "<p>", "</p>\n"},
	{"item", "<li>", "</li>\n"},
	{"block_quote", "<blockquote>", "</blockquote>\n"},
	{"code_block", "<pre>", "</pre>\n"},
	{"html_block", "<p>", "</p>\n"},
	{"thematic_break", "<hr>", "\n"},
	{"table", "<div class=\"scroll\"><table>", "</table></div>\n"},
	{"table_header", "<tr class=\"head\">", "</tr>\n"},
	{"table_row", "<tr>", "</tr>\n"},
	{"table_cell", "<td>", "</td>"},
};

struct renderer {
	struct buf *out;
	char mark[32]; /* holds a hash of the text, so no text can hold it */
	bool in_sentence;
	size_t depths[STYLE_COUNT];
	struct str url; /* of the link that we are in */
};

/* A sentence's mark has its number; the mark that ends one has none. */
static void add_marked(struct buf *out, struct str text, const char *mark,
		       const struct audit_sentence *sentences, size_t count)
{
	size_t passed = 0, length = utf8_count(text);

	for (size_t i = 0; i < count; i++) {
		size_t start = sentences[i].start, end = sentences[i].end;

		if (start < passed || end <= start || end > length)
			continue;

		struct str gap = utf8_head(text, start - passed);
		struct str inside =
			utf8_head(str_from(text, gap.len), end - start);

		/* A mark must not part a backslash from what it escapes. */
		size_t opening = gap.len - str_ends(gap, "\\");

		buf_add(out, str_slice(text, 0, opening));
		buf_printf(out, "%s%zu" MARK_CLOSE, mark, i);
		buf_add(out, str_slice(text, opening, gap.len + inside.len));
		buf_printf(out, "%s" MARK_CLOSE, mark);
		text = str_from(text, gap.len + inside.len);
		passed = end;
	}
	buf_add(out, text);
}

static void add_escaped(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if (c == '<' || c == '>' || c == '&' || c == '"')
			buf_printf(out, "&#%d;", c);
		else
			buf_putc(out, c);
	}
}

/* In a sentence a click selects, and the evidence beside it has the link. */
static bool can_follow(const struct renderer *renderer)
{
	return !renderer->in_sentence && link_is_web(renderer->url) &&
	       str_find(renderer->url, str_of(renderer->mark)) == NOT_FOUND;
}

/* Each run has its own tags, so a sentence may start or end anywhere. */
static void add_run(struct renderer *renderer, struct str text)
{
	struct buf *out = renderer->out;

	if (!text.len)
		return;
	for (enum style style = 0; style < STYLE_COUNT; style++) {
		if (!renderer->depths[style])
			continue;
		buf_printf(out, "<%s", styles[style].tag);
		if (style == STYLE_LINK && can_follow(renderer)) {
			buf_puts(out, " href=\"");
			add_escaped(out, renderer->url);
			buf_puts(out, "\" target=\"_blank\"");
			renderer->url = STR("");
		}
		buf_putc(out, '>');
	}
	add_escaped(out, text);
	for (enum style style = STYLE_COUNT; style--;)
		if (renderer->depths[style])
			buf_printf(out, "</%s>", styles[style].tag);
}

static void end_sentence(struct renderer *renderer)
{
	if (renderer->in_sentence)
		buf_puts(renderer->out, "</span>");
	renderer->in_sentence = false;
}

static void add_text(struct renderer *renderer, struct str text)
{
	struct str mark = str_of(renderer->mark);

	for (size_t at; (at = str_find(text, mark)) != NOT_FOUND;) {
		add_run(renderer, str_slice(text, 0, at));
		text = str_from(text, at + mark.len);

		struct str number =
			str_slice(text, 0, str_find(text, STR(MARK_CLOSE)));

		end_sentence(renderer);
		if (number.len) {
			buf_puts(renderer->out, "<span data-sentence=\"");
			add_escaped(renderer->out, number);
			buf_puts(renderer->out, "\">");
			renderer->in_sentence = true;
		}
		text = str_from(text, number.len + strlen(MARK_CLOSE));
	}
	add_run(renderer, text);
}

static void nest(struct renderer *renderer, enum style style, bool entering)
{
	if (entering)
		renderer->depths[style]++;
	else if (renderer->depths[style])
		renderer->depths[style]--;
}

/* False for any tag but a line break and those that we use ourselves. */
static bool apply_tag(struct renderer *renderer, struct str tag)
{
	bool closing = str_starts(tag, "</");
	struct str name = str_slice(tag, 1 + closing, tag.len - 1);

	if (str_ends(name, "/"))
		name.len--;
	if (str_is_nocase(str_trim(name), "br")) {
		buf_puts(renderer->out, "<br>");
		return true;
	}
	for (enum style style = 0; style < STYLE_LINK; style++) {
		if (str_is_nocase(name, styles[style].tag)) {
			nest(renderer, style, !closing);
			return true;
		}
	}
	return false;
}

/* A list of sources often has one to a line, and no blank lines. */
static bool starts_entry(cmark_node *node)
{
	struct str text = str_of(node ? cmark_node_get_literal(node) : NULL);

	return str_at(text, 0) == '[' && str_at(text, 1) &&
	       (ascii_is_digit(text.ptr[1]) || text.ptr[1] == '^');
}

static void render_inline(struct renderer *renderer, cmark_node *node,
			  bool entering)
{
	cmark_node_type type = cmark_node_get_type(node);
	struct str name = str_of(cmark_node_get_type_string(node));
	struct str literal = str_of(cmark_node_get_literal(node));

	for (enum style style = 0; style < STYLE_COUNT; style++)
		if (str_is(name, styles[style].node))
			nest(renderer, style, entering);
	if (type == CMARK_NODE_LINK)
		renderer->url =
			str_of(entering ? cmark_node_get_url(node) : "");
	else if (type == CMARK_NODE_IMAGE)
		add_run(renderer, entering ? STR("[image: ") : STR("]"));
	else if (type == CMARK_NODE_LINEBREAK)
		buf_puts(renderer->out, "<br>");
	else if (type == CMARK_NODE_SOFTBREAK)
		buf_puts(renderer->out,
			 !renderer->in_sentence &&
					 starts_entry(cmark_node_next(node))
				 ? "<br>"
				 : "\n");
	else if (type != CMARK_NODE_HTML_INLINE ||
		 !apply_tag(renderer, literal))
		add_text(renderer, literal);
	if (type == CMARK_NODE_CODE)
		nest(renderer, STYLE_CODE, false);
}

static void add_block_tag(struct renderer *renderer, cmark_node *node,
			  bool entering)
{
	struct str name = str_of(cmark_node_get_type_string(node));
	struct buf *out = renderer->out;

	end_sentence(renderer);
	memset(renderer->depths, 0, sizeof(renderer->depths));
	if (str_is(name, "heading"))
		buf_printf(out, "<%sh%d>", entering ? "" : "/",
			   cmark_node_get_heading_level(node));
	else if (cmark_node_get_list_type(node) == CMARK_BULLET_LIST)
		buf_puts(out, entering ? "<ul>" : "</ul>\n");
	else if (str_is(name, "list") && entering)
		buf_printf(out, "<ol start=\"%d\">",
			   cmark_node_get_list_start(node));
	else if (str_is(name, "list"))
		buf_puts(out, "</ol>\n");
	for (size_t i = 0; i < COUNT(blocks); i++)
		if (str_is(name, blocks[i].node))
			buf_puts(out,
				 entering ? blocks[i].open : blocks[i].close);
}

static void render(struct renderer *renderer, cmark_node *root)
{
	cmark_iter *iter = cmark_iter_new(root);

	for (cmark_event_type event;
	     (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;) {
		cmark_node *node = cmark_iter_get_node(iter);
		const char *literal = cmark_node_get_literal(node);

		if ((cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) ==
		    CMARK_NODE_TYPE_INLINE) {
			render_inline(renderer, node,
				      event == CMARK_EVENT_ENTER);
			continue;
		}
		add_block_tag(renderer, node, event == CMARK_EVENT_ENTER);
		/* A leaf is entered and never left. */
		if (literal) {
			add_text(renderer, str_of(literal));
			add_block_tag(renderer, node, false);
		}
	}
	cmark_iter_free(iter);
}

static bool definitions_may_swell(struct str text)
{
	size_t uses = 0, longest = 0;

	for (size_t i = 0; i < text.len; i++)
		uses += text.ptr[i] == '[';
	while ((text = str_from(text, str_find(text, STR("]:")))).len) {
		size_t length = MIN(str_find(text, STR("\n\n")), text.len);

		longest = MAX(longest, length);
		text = str_from(text, length);
	}
	return uses * longest > MAX_COPIED_BYTES;
}

/* An unseen character makes text of what could take cmark quadratic time. */
static void feed(cmark_parser *parser, struct str text)
{
	bool swells = definitions_may_swell(text);
	struct buf safe = {0};

	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i], next = str_at(text, i + 1);

		buf_putc(&safe, c);
		if ((c == '<' && (next == '!' || next == '?')) ||
		    (c == ']' && next == ':' && swells))
			buf_puts(&safe, WORD_JOINER);
	}
	cmark_parser_feed(parser, safe.ptr, safe.len);
	buf_release(&safe);
}

/* No "autolink", whose time can be quadratic: reader.js links bare URLs. */
static cmark_node *parse(struct str text)
{
	static const char *const extensions[] = {"table", "strikethrough"};
	cmark_parser *parser = cmark_parser_new(
		CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);

	cmark_gfm_core_extensions_ensure_registered();
	for (size_t i = 0; i < COUNT(extensions); i++)
		cmark_parser_attach_syntax_extension(
			parser, cmark_find_syntax_extension(extensions[i]));
	feed(parser, text);

	cmark_node *root = cmark_parser_finish(parser);

	cmark_parser_free(parser);
	return root;
}

const char *document_render(struct buf *out, struct str markdown,
			    const struct audit_sentence *sentences,
			    size_t count)
{
	if (markdown.len > REPORT_MAX_BYTES)
		return TOO_LARGE;

	struct renderer renderer = {out};
	struct digest digest = digest_of(markdown);
	struct buf marked = {0};

	snprintf(renderer.mark, sizeof(renderer.mark), MARK_OPEN "%.16s",
		 digest.hex);
	add_marked(&marked, markdown, renderer.mark, sentences, count);

	const char *refusal = bounds_check(buf_str(&marked));

	if (marked.len && !refusal) {
		cmark_node *root = parse(buf_str(&marked));

		render(&renderer, root);
		cmark_node_free(root);
	}
	buf_release(&marked);
	return refusal;
}
