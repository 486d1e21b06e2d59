#include "markdown/emit.h"

#include "core/digest.h"
#include "core/output.h"
#include "core/scan.h"
#include "core/utf8.h"
#include "markdown/bounds.h"
#include "markdown/figures.h"
#include "markdown/urls.h"
#include "text/pattern.h"
#include "text/phrase.h"

/* Every pair of a row repeats its header. */
#define MAX_HEADER_CHARACTERS 120

/* Where a byte of the report is, for a person and for a JSON reader. */
struct position {
	size_t byte, line, character;
};

/* The markers of one URL, as the JSON that lists them. */
struct cited_url {
	size_t last_claim; /* from 1 */
	struct buf markers;
};

struct emitter {
	const struct report_identity *identity;
	const struct extraction *extraction;
	struct buf out;
	struct buf common;   /* the members that every record has */
	struct buf of_claim; /* those that a sentence's pairs share */
	struct buf key, figures;
	struct position position;
	struct cited_url *urls;
	VEC(size_t) cited;	     /* the URLs, as first cited */
	VEC(struct citation) chosen; /* those of one claim that give pairs */
	struct map repeats; /* by keys that are tagged with their kind */
	size_t cited_sentences, pairs, unresolved;
};

static struct str string_of(const struct emitter *emitter, struct span span)
{
	return document_string(&emitter->extraction->document, span);
}

/* printf would take a fifth of the whole run. */
static void add_count(struct buf *out, const char *lead, size_t count)
{
	buf_puts(out, lead);
	buf_add_number(out, count);
}

static void add_string(struct buf *out, const char *lead, struct str text)
{
	buf_puts(out, lead);
	json_quote(out, text);
}

/* Sentences come in the report's order, so this reads it about once. */
static struct position locate(struct emitter *emitter, size_t byte)
{
	struct str source = emitter->extraction->document.source;
	struct position *at = &emitter->position;
	struct str between =
		str_slice(source, MIN(byte, at->byte), MAX(byte, at->byte));
	size_t lines = 0, characters = utf8_count(between);

	for (size_t i = 0; (i = phrase_find(between, i, "\n\r")) < between.len;
	     i++)
		lines += between.ptr[i] == '\n' ||
			 str_at(between, i + 1) != '\n';
	at->line += byte < at->byte ? -lines : lines;
	at->character += byte < at->byte ? -characters : characters;
	at->byte = byte;
	return *at;
}

static void add_sentence(struct emitter *emitter, struct buf *out, size_t index)
{
	const struct claim *claim = &emitter->extraction->claims.at[index];
	struct position start = locate(emitter, claim->source.start);

	add_count(out, "\"line\":", start.line);
	add_count(out, ",\"sentence\":", index + 1);
	add_count(out, ",\"span\":{\"start\":", start.character);
	add_count(out,
		  ",\"end\":", locate(emitter, claim->source.end).character);
	add_string(out, "},\"claim\":", string_of(emitter, claim->text));
}

static void gather_context(struct emitter *emitter, size_t index)
{
	if (index == NOT_FOUND)
		return;

	const struct context *context =
		&emitter->extraction->contexts.at[index];

	gather_context(emitter, context->above);
	if (emitter->key.len)
		buf_putc(&emitter->key, '\n');
	buf_add(&emitter->key, string_of(emitter, context->text));
}

/* How often this key has been counted before. */
static size_t count_repeat(struct emitter *emitter, char tag, size_t number,
			   struct str text)
{
	emitter->key.len = 0;
	buf_putc(&emitter->key, tag);
	buf_add(&emitter->key, STR_OF_VALUE(number));
	buf_add(&emitter->key, text);
	return (*map_slot(&emitter->repeats, buf_str(&emitter->key), 0))++;
}

/* A sentence gives one pair for each URL, and for each marker without one. */
static void choose_citations(struct emitter *emitter, size_t index)
{
	const struct extraction *extraction = emitter->extraction;
	struct span all = extraction->claims.at[index].citations;

	emitter->chosen.len = 0;
	for (size_t i = all.start; i < all.end; i++) {
		const struct citation *citation = &extraction->citations.at[i];
		struct str marker = string_of(emitter, citation->marker);

		if (citation->url == NOT_FOUND) {
			if (!count_repeat(emitter, 'n', index, marker))
				vec_push(&emitter->chosen, *citation);
			continue;
		}

		struct cited_url *url = &emitter->urls[citation->url];

		if (!url->last_claim)
			vec_push(&emitter->cited, citation->url);
		if (!count_repeat(emitter, 'm', citation->url, marker))
			add_string(&url->markers, url->markers.len ? "," : "",
				   marker);
		if (url->last_claim != index + 1)
			vec_push(&emitter->chosen, *citation);
		url->last_claim = index + 1;
	}
}

static void write_pair(struct emitter *emitter, struct str text,
		       const struct citation *citation)
{
	struct buf *out = &emitter->out;
	const struct intern *seen = emitter->identity->seen;
	bool resolved = citation->url != NOT_FOUND;
	struct str url =
		resolved ? intern_key(&emitter->extraction->urls, citation->url)
			 : STR("");
	size_t repeat = count_repeat(emitter, 'p', citation->url, text);

	out->len = 0;
	buf_add_number(out, repeat);

	struct digest id =
		DIGEST(emitter->identity->name, emitter->identity->meta, text,
		       url, buf_str(out));

	out->len = 0;
	add_string(out, "{\"type\":\"pair\",\"id\":", digest_short(&id));
	buf_add(out, buf_str(&emitter->common));
	buf_add(out, buf_str(&emitter->of_claim));
	add_string(out, ",\"marker\":", string_of(emitter, citation->marker));
	if (!span_is_empty(citation->reference))
		add_string(out, ",\"reference\":",
			   string_of(emitter, citation->reference));
	if (resolved && seen) {
		size_t page =
			intern_find(seen, url_page_key(url, &emitter->key));

		buf_printf(out, ",\"seen\":%s",
			   page == NOT_FOUND ? "false" : "true");
	}
	if (resolved)
		add_string(out, ",\"url\":", url);
	buf_puts(out, resolved ? "}\n" : ",\"url\":null}\n");
	output_write(buf_str(out));
	emitter->pairs++;
	emitter->unresolved += !resolved;
}

static void add_headers(const struct emitter *emitter, struct buf *out,
			struct headers cell)
{
	if (span_is_empty(cell.row) && span_is_empty(cell.column))
		return;
	add_string(
		out, ",\"cell\":{\"row\":",
		utf8_head(string_of(emitter, cell.row), MAX_HEADER_CHARACTERS));
	add_string(out, ",\"column\":",
		   utf8_head(string_of(emitter, cell.column),
			     MAX_HEADER_CHARACTERS));
	buf_putc(out, '}');
}

static void write_claim(struct emitter *emitter, size_t index)
{
	const struct claim *claim = &emitter->extraction->claims.at[index];
	struct str text = string_of(emitter, claim->text);
	struct buf *shared = &emitter->of_claim;

	choose_citations(emitter, index);
	if (!emitter->chosen.len) {
		if (!states_figure(text))
			return;
		buf_puts(&emitter->figures, emitter->figures.len ? ",{" : "{");
		add_sentence(emitter, &emitter->figures, index);
		buf_putc(&emitter->figures, '}');
		return;
	}
	emitter->cited_sentences++;
	shared->len = emitter->key.len = 0;
	buf_putc(shared, ',');
	add_sentence(emitter, shared, index);
	add_count(shared, ",\"siblings\":", emitter->chosen.len);
	gather_context(emitter, claim->context);
	add_string(shared, ",\"context\":", buf_str(&emitter->key));
	add_headers(emitter, shared, claim->cell);
	add_string(shared, ",\"attribution\":", str_of(claim->attribution));
	for (size_t i = 0; i < emitter->chosen.len; i++)
		write_pair(emitter, text, &emitter->chosen.at[i]);
}

static size_t count_uncited_sources(struct emitter *emitter)
{
	const struct extraction *extraction = emitter->extraction;
	const struct intern *listed =
		&extraction->document.sources.by_page.keys;
	struct intern cited = {0};
	size_t count = intern_count(listed);

	for (size_t i = 0; count && i < emitter->cited.len; i++) {
		struct str page = url_page_key(
			intern_key(&extraction->urls, emitter->cited.at[i]),
			&emitter->key);

		if (intern_find(listed, page) != NOT_FOUND)
			intern_add(&cited, page);
	}
	count -= intern_count(&cited);
	intern_release(&cited);
	return count;
}

/* What to do about a report that cannot be audited as it is, or NULL. */
static const char *warning_for(const struct emitter *emitter,
			       size_t uncited_sources)
{
	static struct pattern chatgpt = {"\ue200|†|citeturn|oaicite"};

	if (!emitter->pairs && uncited_sources)
		return "it lists sources, but no sentence points to one; ask "
		       "for the report again with inline citations";
	if (!emitter->pairs || emitter->unresolved < emitter->pairs)
		return NULL;
	if (pattern_find(&chatgpt, emitter->extraction->document.source, 0,
			 NULL))
		return "it has markers but no URLs, as ChatGPT's Markdown "
		       "download leaves them out; export it to Word instead, "
		       "and convert that with 'pandoc -t gfm --wrap=none'";
	return "it has markers but no URLs; export it with its list of "
	       "sources, or append that list as lines of '[1] https://…' (for "
	       "STORM, keep url_to_info.json beside it)";
}

static void write_report(struct emitter *emitter, struct str error)
{
	const struct extraction *extraction = emitter->extraction;
	struct buf *out = &emitter->out;
	size_t uncited_sources = count_uncited_sources(emitter);
	const char *warning = warning_for(emitter, uncited_sources);

	out->len = 0;
	buf_printf(out, "{\"type\":\"report\"%s", buf_cstr(&emitter->common));
	add_count(out, ",\"sentences\":", extraction->claims.len);
	add_count(out, ",\"cited_sentences\":", emitter->cited_sentences);
	add_count(out, ",\"uncited_sentences\":",
		  extraction->claims.len - emitter->cited_sentences);
	add_count(out, ",\"pairs\":", emitter->pairs);
	add_count(out, ",\"unresolved\":", emitter->unresolved);
	add_count(out, ",\"uncited_sources\":", uncited_sources);
	if (emitter->identity->usage.len)
		buf_printf(out, ",\"usage\":%.*s",
			   STR_ARG(emitter->identity->usage));
	if (error.ptr)
		add_string(out, ",\"error\":", error);
	if (warning) {
		add_string(out, ",\"warning\":", str_of(warning));
		diag_note("%.*s: %s", STR_ARG(emitter->identity->name),
			  warning);
	}
	buf_puts(out, ",\"citations\":[");
	for (size_t i = 0; i < emitter->cited.len; i++) {
		size_t url = emitter->cited.at[i];

		add_string(out, i ? ",{\"url\":" : "{\"url\":",
			   intern_key(&extraction->urls, url));
		buf_printf(out, ",\"markers\":[%s]}",
			   buf_cstr(&emitter->urls[url].markers));
	}
	buf_puts(out, "],\"uncited_figures\":[");
	buf_add(out, buf_str(&emitter->figures));
	add_string(out, "],\"markdown\":", extraction->document.source);
	buf_puts(out, "}\n");
	output_write(buf_str(out));
}

/* The bytes of text that the pairs would hold. */
static size_t size_of_pairs(const struct report_identity *identity,
			    const struct extraction *extraction)
{
	const struct intern *urls = &extraction->urls;
	const struct claim **last =
		xcalloc(intern_count(urls) + 1, sizeof(void *));
	size_t size = 0;

	for (size_t n = 0; n < extraction->claims.len; n++) {
		const struct claim *claim = &extraction->claims.at[n];
		size_t shared = identity->name.len + identity->meta.len +
				span_length(claim->text);

		for (size_t i = claim->context; i != NOT_FOUND;
		     i = extraction->contexts.at[i].above)
			shared += span_length(extraction->contexts.at[i].text);
		for (size_t i = claim->citations.start;
		     i < claim->citations.end; i++) {
			const struct citation *citation =
				&extraction->citations.at[i];

			size += span_length(citation->marker);
			if (citation->url != NOT_FOUND) {
				if (last[citation->url] == claim)
					continue;
				last[citation->url] = claim;
				size += intern_key(urls, citation->url).len;
			}
			size += shared + span_length(citation->reference);
		}
	}
	free((void *)last);
	return size;
}

const char *emit_records(const struct report_identity *identity,
			 const struct extraction *extraction, struct str error)
{
	if (size_of_pairs(identity, extraction) > PAIRS_MAX_BYTES)
		return PAIRS_TOO_LARGE;

	size_t url_count = intern_count(&extraction->urls);
	struct digest key = DIGEST(identity->name, identity->meta,
				   extraction->document.source);
	struct emitter emitter = {
		identity, extraction, .position.line = 1,
		.urls = xcalloc(url_count + 1, sizeof(struct cited_url))};

	add_string(&emitter.common, ",\"report\":", identity->name);
	add_string(&emitter.common, ",\"report_key\":", digest_short(&key));
	buf_printf(&emitter.common, ",\"meta\":%.*s", STR_ARG(identity->meta));
	for (size_t i = 0; i < extraction->claims.len; i++)
		write_claim(&emitter, i);
	write_report(&emitter, error);

	for (size_t i = 0; i < url_count; i++)
		buf_release(&emitter.urls[i].markers);
	free(emitter.urls);
	buf_release(&emitter.out);
	buf_release(&emitter.common);
	buf_release(&emitter.of_claim);
	buf_release(&emitter.key);
	buf_release(&emitter.figures);
	vec_release(&emitter.cited);
	vec_release(&emitter.chosen);
	map_release(&emitter.repeats);
	return NULL;
}
