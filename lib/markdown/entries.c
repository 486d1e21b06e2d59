/* Finding the entries of source lists. */
#include "markdown/stages.h"

#include "markdown/works.h"
#include "text/pattern.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MAX_REFERENCE_BYTES 600
#define MAX_DETAIL_LINES 8
/* A paragraph of so many words, with no date, is no entry. */
#define PROSE_WORDS 12

/* How Google Docs ends an entry's title, in its languages. */
static struct pattern access_note = {
	", accessed |檢索日期|访问时间|存取日期|にアクセス|에 액세스|"
	"Zugriff am|consulté le|fecha de acceso|acessado em|"
	"дата последнего|accesso eseguito"};

/* "Lee, A. (2020). Title" */
static struct pattern entry_date = {
	"^[^(\1]*+[(\1](?:19|20)\\d\\d[a-z]?\\)\\. "};

/* A line read as an entry, which it may or may not be. */
struct candidate {
	struct line *line;
	struct span body; /* after the labels */
	bool marked;	  /* it starts with markers */
	bool defines;	  /* and a colon follows them */
	bool cites;	  /* its body has a marker */
	bool dated;
	size_t ordinal;		  /* its number, if that is no marker */
	struct span url, own_url; /* of its body; of its markers */
};

struct reader {
	struct document *document;
	struct buf labels;
	size_t section_level; /* of the title over the lines, or 0 */
	size_t section_entries;
	size_t position; /* in a list that has lost its numbers */
	bool after_entry;
	bool cited_since_list;
	size_t ones; /* in a row: Markdown shows "1." and "1." as 1 and 2 */
	const struct line *last_marker; /* the last that needs a list */
};

/* A link outranks a URL, which a title may quote; that, an identifier. */
static void read_body(const struct document *document,
		      struct candidate *candidate)
{
	struct span rest = candidate->body;
	const struct token *best = NULL, *token;

	while ((token = document_next_token(document, &rest))) {
		candidate->cites |=
			token->kind == TOKEN_MARKER && !token->tentative;
		if ((token->kind == TOKEN_MARKER && !candidate->defines) ||
		    span_is_empty(token->url))
			continue;

		struct span title = {candidate->body.start, rest.start};
		bool dated =
			span_length(title) < MAX_REFERENCE_BYTES &&
			pattern_find(&access_note,
				     document_text(document, title), 0, NULL);

		if (!best || token->kind < best->kind || dated)
			best = token;
		candidate->dated |= dated;
	}
	if (best)
		candidate->url = best->url;
}

/* Moves `text` past the "3. ", "(3) " or "Source 3: " that it returns. */
static size_t take_ordinal(struct str *text)
{
	size_t start = phrase_skip(*text, 0, "([ ");

	start += wordlist_prefix("|source |reference |来源|",
				 str_from(*text, start));

	size_t end = start, number = phrase_number(*text, &end);

	if (!number || end - start > 3 ||
	    ascii_is_digit(str_at(*text, end + 1)) ||
	    !(phrase_any_at(*text, end, ".)]\t、") ||
	      (start && phrase_any_at(*text, end, ":：")) ||
	      str_starts(str_from(*text, end), " \1")))
		return 0;
	*text = str_from(*text, phrase_skip(*text, end, ".)]、:： "));
	return number;
}

static struct candidate candidate_at(const struct document *document,
				     struct line *line, struct buf *labels)
{
	struct str text =
		str_slice(traced_str(&document->text), 0, line->text.end);
	struct candidate candidate = {line, line->text};
	size_t at = line->text.start;

	while (str_at(text, at) == MARK &&
	       document_token(document, at)->kind == TOKEN_MARKER) {
		const struct token *token = document_token(document, at);

		if (labels)
			buf_add(labels,
				document_string(document, token->labels));
		candidate.marked = true;
		candidate.own_url = token->url;
		candidate.defines = str_at(text, at + 1) == ':';
		at = phrase_skip(text, at + 1,
				 candidate.defines ? ": \t" : ",. \t");
		if (candidate.defines)
			break;
	}
	candidate.body.start = at;
	read_body(document, &candidate);

	/* The number may be inside a link: "[3. Title](URL)". */
	struct str start =
		str_at(text, at) == MARK
			? document_string(document,
					  document_token(document, at)->words)
			: str_from(text, at);

	candidate.ordinal =
		line->ordinal ? line->ordinal : take_ordinal(&start);
	return candidate;
}

/* The URL of the line below this one, if it holds nothing else. */
static struct span url_below(const struct document *document,
			     const struct line *line)
{
	const struct line *next = line + 1;
	const struct token *token = document_first_token(document, next->text);

	if (next->ordinal || (next->opens_item && next->depth <= line->depth) ||
	    !works_is_address(document, next->text) ||
	    (token->kind == TOKEN_LINK && !next->join))
		return (struct span){0};
	return token->url;
}

static bool has_address(const struct document *document,
			const struct candidate *candidate)
{
	return !span_is_empty(candidate->url) ||
	       !span_is_empty(url_below(document, candidate->line));
}

/* "[3] Title URL" is an entry anywhere; "[3] showed that…" is not. */
static bool is_marked_entry(const struct reader *reader,
			    const struct candidate *candidate)
{
	struct str body = document_text(reader->document, candidate->body);
	bool has_url = has_address(reader->document, candidate);
	bool goes_on = ascii_is_lower(str_at(body, 0));

	if (candidate->defines || reader->section_level)
		return true;
	if (reader->after_entry)
		return has_url || !goes_on;

	struct candidate next =
		candidate_at(reader->document, candidate->line + 1, NULL);

	/* Copied from Perplexity: lines of "[1](URL)", "[2](URL)" and so on. */
	if (!body.len && str_is(buf_str(&reader->labels), "1\n") &&
	    !span_is_empty(candidate->own_url) && next.marked)
		return true;
	if (candidate->line->kind == LINE_ROW)
		return !span_is_empty(candidate->url);
	return has_url || (body.len && !goes_on && !candidate->cites &&
			   next.marked && !span_is_empty(next.body) &&
			   !next.cites && next.line->kind != LINE_ROW);
}

/* "Sources" can head prose, and the report can go on with no new heading. */
static bool is_prose(const struct document *document,
		     const struct candidate *candidate)
{
	const struct line *line = candidate->line;
	struct str text = document_text(document, line->text);
	bool has_url = !span_is_empty(candidate->url);

	if (!has_url && candidate->cites)
		return !pattern_find(&entry_date, text, 0, NULL);
	return !line->depth && !line->ordinal && !candidate->dated &&
	       sentence_is_closed(text) &&
	       (!has_url || str_find(text, STR(" (\1")) != NOT_FOUND) &&
	       !phrase_year_in(text).len && phrase_has_words(text, PROSE_WORDS);
}

static bool is_entry(const struct reader *reader,
		     const struct candidate *candidate)
{
	const struct line *line = candidate->line;

	if (candidate->marked)
		return is_marked_entry(reader, candidate);
	if (reader->section_level)
		return (line->kind != LINE_HEADING ||
			line->level >= LEVEL_BOLD ||
			!span_is_empty(candidate->url)) &&
		       !is_prose(reader->document, candidate);
	if (candidate->dated)
		return reader->after_entry || line->ordinal == 1 ||
		       !line->depth;
	/* Numbered links under no title are a list after the last marker. */
	return reader->last_marker && line > reader->last_marker &&
	       !candidate->cites &&
	       (candidate->ordinal == 1 ||
		(candidate->ordinal && reader->after_entry)) &&
	       has_address(reader->document, candidate);
}

static struct span keep_reference(struct document *document, struct span body,
				  bool numbered)
{
	body.end = MIN(body.end, body.start + MAX_REFERENCE_BYTES);

	struct str text =
		phrase_trim(document_read(document, body), " -", " ,:-\"");

	text.len -= str_ends(text, "()") ? 2 : 0;
	text = str_trim(text);
	if (numbered)
		take_ordinal(&text);
	if (str_starts(text, "\"") &&
	    str_find(str_from(text, 1), STR("\"")) == NOT_FOUND)
		text = str_from(text, 1);
	return document_keep(document, text);
}

/*
 * Completes `source`, whose text is still the document's, from the lines that
 * go on with it or are listed under it. Returns how many it took.
 */
static size_t take_details(const struct document *document, struct line *line,
			   bool labelled, struct source *source)
{
	struct span below = url_below(document, line);
	size_t taken = 0;

	/* A list of bare URLs has one entry a line. */
	if (!span_is_empty(below) && (labelled || span_is_empty(source->url))) {
		source->url = below;
		return 1;
	}
	for (size_t i = 1;
	     labelled && span_is_empty(source->url) && i <= MAX_DETAIL_LINES;
	     i++) {
		struct candidate detail =
			candidate_at(document, line + i, NULL);
		bool wraps = i == 1 && line[i].join;

		if (detail.marked || line[i].ordinal ||
		    (!line[i].join && line[i].depth <= line->depth))
			break;
		source->url = detail.url;
		if (wraps)
			source->text.end = detail.body.end;
		if (wraps || !span_is_empty(detail.url))
			taken = i;
	}
	return taken;
}

/* Returns how many lines the entry has. */
static size_t add_entry(struct reader *reader,
			const struct candidate *candidate)
{
	struct document *document = reader->document;
	struct sources *sources = &document->sources;
	struct source source = {candidate->url, candidate->body};
	size_t ordinal = candidate->ordinal;
	size_t count = 1 + take_details(document, candidate->line,
					candidate->marked || ordinal, &source);

	if (span_is_empty(source.url))
		source.url = candidate->own_url;
	if (ordinal == 1 && reader->ones && reader->after_entry)
		ordinal = ++reader->ones;
	else if (ordinal)
		reader->ones = ordinal == 1;
	reader->position += candidate->dated || reader->section_level;
	if (!candidate->marked && (ordinal || candidate->dated))
		buf_printf(&reader->labels, "%zu\n",
			   ordinal ? ordinal : reader->position);
	if (reader->cited_since_list || !sources->list_count)
		sources->list_count++;
	reader->cited_since_list = false;
	reader->after_entry = true;
	sources->dated |= candidate->dated;
	source.text = keep_reference(document, source.text, candidate->ordinal);
	sources_add(document, source, buf_str(&reader->labels));
	for (size_t i = 0; i < count; i++)
		candidate->line[i].lists_sources = true;
	reader->section_entries +=
		candidate->marked || !span_is_empty(candidate->url);
	return count;
}

/* Whether the line is a list's title. Any other heading may end the list. */
static bool follow_sections(struct reader *reader, const struct line *line)
{
	if (line->kind != LINE_ROW && (!line->opens_item || line->ordinal) &&
	    works_is_list_title(document_text(reader->document, line->text))) {
		size_t level =
			line->kind == LINE_HEADING ? line->level : LEVEL_PLAIN;

		if (!reader->section_level || level < reader->section_level)
			reader->section_level = level;
		reader->section_entries = reader->position = reader->ones = 0;
		return true;
	}
	if ((line->kind == LINE_HEADING &&
	     line->level <= reader->section_level &&
	     line->level < LEVEL_PLAIN) ||
	    (line->kind == LINE_RULE && reader->section_entries &&
	     reader->section_level >= LEVEL_BOLD))
		reader->section_level = 0;
	return false;
}

static const struct line *find_last_marker(const struct document *document)
{
	for (size_t i = document->lines.len; i; i--) {
		struct span rest = document->lines.at[i - 1].text;

		for (const struct token *token;
		     (token = document_next_token(document, &rest));)
			if (token->kind == TOKEN_MARKER &&
			    span_is_empty(token->url))
				return &document->lines.at[i - 1];
	}
	return NULL;
}

/* Returns how many lines it took. */
static size_t read_line(struct reader *reader, struct line *line)
{
	line->source_list = reader->document->sources.list_count;
	line->lists_sources = follow_sections(reader, line);
	if (line->lists_sources || span_is_empty(line->text))
		return 1;
	reader->labels.len = 0;

	struct candidate candidate =
		candidate_at(reader->document, line, &reader->labels);

	if (is_entry(reader, &candidate))
		return add_entry(reader, &candidate);
	reader->after_entry = false;
	reader->cited_since_list |= candidate.cites || candidate.marked;
	if (line->kind == LINE_PROSE && !line->depth &&
	    (reader->section_entries || candidate.cites))
		reader->section_level = 0;
	return 1;
}

void entries_read(struct document *document)
{
	struct reader reader = {document,
				.last_marker = find_last_marker(document)};

	for (struct line *line = document->lines.at; line->kind != LINE_END;)
		line += read_line(&reader, line);
	buf_release(&reader.labels);
}
