#include "page/linked.h"

#include "core/intern.h"
#include "core/scan.h"
#include "page/layout.h"
#include "text/wordlist.h"

#define MAX_DEPTH 16
#define MIN_PROSE_BYTES 60

static const char text_keys[] =
	"|articlebody|body|bodyhtml|body_html|bodytext|content|contenthtml|"
	"content_html|html|rendered|markdown|text|fulltext|full_text|selftext|"
	"reviewbody|abstract|transcript|";

/* Under these lie the site's own words, and other items. */
static const char frame_keys[] =
	"|publisher|author|ispartof|breadcrumb|comment|i18n|_nexti18next|"
	"translations|messages|locale|locales|config|settings|footer|header|"
	"menu|navigation|related|consent|cookies|legal|";

static bool key_is_in(const char *list, struct str key)
{
	return key.len && wordlist_has(list, str_slice(key, 1, key.len - 1));
}

static struct str value_in(struct str raw, struct str key, int depth)
{
	struct str found = {0};

	for (struct scan scan = scan_begin(raw);
	     !found.len && scan_next(&scan);) {
		if (scan.key.len && scan_key_is(scan.key, key))
			found = scan.value;
		else if (depth < 3 && scan_is_container(scan.value) &&
			 (!scan.key.len ||
			  key_is_in("|@graph|mainentity|", scan.key)))
			found = value_in(scan.value, key, depth + 1);
	}
	return found;
}

struct str linked_value(const struct sifted *sifted, const char *key)
{
	struct str found = {0};

	for (size_t i = 0; i < sifted->linked_data.len && !found.len; i++) {
		struct str json = str_trim(sifted->linked_data.at[i]);

		if (str_find(json, str_of(key)) != NOT_FOUND)
			found = value_in(json, str_of(key), 0);
	}
	return found;
}

struct gatherer {
	struct buf *out;
	bool takes_descriptions;
	struct intern seen;
};

static void add_string(struct gatherer *gatherer, struct str raw)
{
	struct buf scratch = {0}, html = {0};
	struct str text = scan_string(raw, &scratch);
	size_t seen = intern_count(&gatherer->seen);

	if (text.len >= MIN_PROSE_BYTES && !scan_is_container(text) &&
	    (str_find(text, STR(" ")) != NOT_FOUND || *text.ptr & 0x80) &&
	    intern_add(&gatherer->seen, text) == seen) {
		/* Where it has no tags, its newlines end paragraphs. */
		if (str_find(text, STR("</")) == NOT_FOUND)
			buf_puts(&html, "<pre>");
		buf_add(&html, text);
		layout_flatten(buf_str(&html), gatherer->out);
	}
	buf_release(&scratch);
	buf_release(&html);
}

static bool describes_site(struct str object)
{
	struct str type = scan_path(object, STR("@type"));

	return str_ends(type, "Organization\"") ||
	       str_ends(type, "WebSite\"") || str_ends(type, "WebPage\"") ||
	       str_ends(type, "Application\"");
}

static void gather(struct gatherer *gatherer, struct str raw, bool is_text,
		   int depth)
{
	bool described = gatherer->takes_descriptions && !describes_site(raw);

	for (struct scan scan = scan_begin(raw); scan_next(&scan);) {
		if (scan.key.len)
			is_text = key_is_in(text_keys, scan.key);
		if (!scan_is_container(scan.value)) {
			if (is_text ||
			    (described && key_is_in("|description|", scan.key)))
				add_string(gatherer, scan.value);
		} else if (depth < MAX_DEPTH &&
			   !key_is_in(frame_keys, scan.key)) {
			gather(gatherer, scan.value, is_text, depth + 1);
		}
	}
}

/* Scripts assign their JSON, and sites leave newlines in its strings. */
static void gather_script(struct gatherer *gatherer, struct str script)
{
	struct buf json = {0};
	size_t start = 0, end = script.len;

	while (start < end && !scan_is_container(str_from(script, start)))
		start++;
	while (end > start && !strchr("}]", script.ptr[end - 1]))
		end--;
	buf_putc(&json, '[');
	buf_add(&json, str_slice(script, start, end));
	buf_putc(&json, ']');
	for (size_t i = 0; i < json.len; i++)
		if (ascii_is_space(json.ptr[i]))
			json.ptr[i] = ' ';
	gather(gatherer, buf_str(&json), false, 0);
	buf_release(&json);
}

bool linked_text(const struct sifted *sifted, size_t enough, struct buf *out)
{
	struct gatherer linked = {out, true}, other = {out, false};

	for (size_t i = 0; i < sifted->linked_data.len; i++)
		gather_script(&linked, sifted->linked_data.at[i]);
	size_t length = out->len;

	for (size_t i = 0; length < enough && i < sifted->payloads.len; i++)
		gather_script(&other, sifted->payloads.at[i]);
	intern_release(&linked.seen);
	intern_release(&other.seen);
	return length >= enough || out->len > length ||
	       linked_value(sifted, "articleBody").len;
}
