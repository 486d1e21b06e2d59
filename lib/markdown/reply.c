#include "markdown/reply.h"

#include <errno.h>

#include "core/intern.h"
#include "core/scan.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

/* How far offsets may be off, where they count UTF-16 units. */
#define MAX_DRIFT 64

/* A footnote's mark, to go at a byte of the answer. */
struct note {
	size_t at, number;
};

struct answer {
	struct buf text;
	size_t part;		/* where the latest part of it starts */
	size_t byte, character; /* a place in that part, counted both ways */
	VEC(struct note) notes;
	VEC(struct str) chunks; /* Gemini's sources */
	struct intern urls;
	struct buf footnotes, numbered; /* the two lists of sources */
	struct buf url, title, scratch;
	size_t cited_bytes;
	bool recognised;
};

static bool is_within_limit(const struct answer *answer)
{
	return answer->cited_bytes <= (size_t)REPLY_MAX_CITED_MIB << 20;
}

/* At the first of `paths` that is there: "startIndex|start_index". */
static struct str member(struct str object, const char *paths)
{
	struct str value = {0};

	for (struct str rest = str_of(paths);
	     rest.len && scan_kind(value) <= JV_KIND_NULL;)
		value = scan_path(object, str_cut(&rest, '|'));
	return value;
}

/* A walk over that member, or over nothing if it is no array. */
static struct scan items_of(struct str object, const char *paths)
{
	struct str array = member(object, paths);

	return scan_begin(str_starts(array, "[") ? array : STR("[]"));
}

static bool member_is(struct answer *answer, struct str object,
		      const char *path, const char *words)
{
	return wordlist_has(
		words, scan_string(member(object, path), &answer->scratch));
}

static size_t index_of(struct str raw, size_t otherwise)
{
	double number;

	return scan_number(raw, &number) && number >= 0 && number < 1e9
		       ? (size_t)number
		       : otherwise;
}

static struct str first_item(struct scan items)
{
	return scan_next(&items) ? items.value : (struct str){0};
}

/* A source is an object, or only its URL. */
static struct str url_of(struct answer *answer, struct str source)
{
	struct str url = member(source, "url|uri|source");

	return scan_string(url.len ? url : source, &answer->url);
}

/* The rest of an entry. A page's title and address must stay text. */
static void add_entry(struct answer *answer, struct buf *list,
		      struct str source)
{
	struct str title = scan_string(member(source, "title"), &answer->title);
	struct str url = url_of(answer, source);

	buf_putc(list, '[');
	for (size_t i = 0; i < title.len; i++) {
		char c = title.ptr[i];

		if ((unsigned char)c < ' ')
			c = ' ';
		else if (strchr("\\`*_<>&$", c))
			buf_putc(list, '\\');
		buf_putc(list, (char)(c == '[' ? '(' : c == ']' ? ')' : c));
	}
	buf_puts(list, "](");
	for (size_t i = 0; i < url.len; i++) {
		unsigned char c = (unsigned char)url.ptr[i];

		if (c <= ' ' || strchr("<>\\", c))
			buf_printf(list, "%%%02X", c);
		else
			buf_printf(list, "%s%c", strchr("()", c) ? "\\" : "",
				   c);
	}
	buf_puts(list, ")\n\n");
}

/* The number of the source's footnote, or 0 if it has no URL. */
static size_t add_footnote(struct answer *answer, struct str source)
{
	struct str url = url_of(answer, source);
	size_t known = intern_count(&answer->urls);

	if (!url.len)
		return 0;

	size_t number = intern_add(&answer->urls, url) + 1;

	if (number > known) {
		buf_printf(&answer->footnotes, "[^s%zu]: ", number);
		add_entry(answer, &answer->footnotes, source);
	}
	return number;
}

/* Marks each sentence in bytes [start, end) of the answer. */
static void cite_span(struct answer *answer, size_t start, size_t end,
		      struct str source)
{
	struct str text = str_slice(buf_str(&answer->text), 0, end);
	size_t number = add_footnote(answer, source), count = answer->notes.len;

	answer->cited_bytes += str_from(text, start).len;
	if (!number || !is_within_limit(answer))
		return;
	while (start < text.len) {
		struct str rest = str_slice(
			text, start,
			start + sentence_length(str_from(text, start)));
		size_t at =
			start + phrase_skip_back(rest, rest.len, " \t\r\n|");

		start += rest.len;
		if (!str_starts(rest, "#") && phrase_next_word(&rest).len)
			vec_push(&answer->notes, (struct note){at, number});
	}
	if (answer->notes.len == count)
		vec_push(&answer->notes, (struct note){text.len, number});
}

static void add_part(struct answer *answer, struct str raw)
{
	answer->part = answer->text.len;
	answer->byte = answer->character = 0;
	buf_add(&answer->text, scan_string(raw, &answer->scratch));
}

static void end_paragraph(struct answer *answer)
{
	if (answer->text.len && !str_ends(buf_str(&answer->text), "\n\n"))
		buf_puts(&answer->text, "\n\n");
}

/* Annotations mostly come in order, so counting goes on from the last. */
static size_t offset_in_part(struct answer *answer, size_t index, bool in_bytes)
{
	struct str part = str_from(buf_str(&answer->text), answer->part);

	if (in_bytes) {
		while (utf8_is_continuation(str_at(part, index)))
			index++;
		return answer->part + MIN(index, part.len);
	}
	for (; answer->character < index && answer->byte < part.len;
	     answer->character++)
		utf8_next(part, &answer->byte);
	for (; answer->character > index; answer->character--) {
		utf8_previous(part, &answer->byte);
		answer->cited_bytes++;
	}
	return answer->part + answer->byte;
}

/* OpenAI's span covers a link that is in the text; Google's, the claim. */
static void read_annotations(struct answer *answer, struct str part,
			     bool in_bytes)
{
	for (struct scan item = items_of(part, "annotations");
	     scan_next(&item) && is_within_limit(answer);) {
		struct str nested = member(item.value, "url_citation");
		struct str source = nested.len ? nested : item.value;
		size_t start = offset_in_part(
			answer, index_of(member(source, "start_index"), 0),
			in_bytes);
		size_t end = offset_in_part(
			answer, index_of(member(source, "end_index"), 0),
			in_bytes);
		struct str url = url_of(answer, source);
		struct str near = str_slice(buf_str(&answer->text),
					    start - MIN(start, MAX_DRIFT),
					    end + MAX_DRIFT);

		url.len = phrase_find(url, 0, "?#");
		if (end == answer->part)
			add_footnote(answer, source);
		else if (str_find(near, url) == NOT_FOUND)
			cite_span(answer, start, end, source);
	}
}

/* The parts of a message, in any provider's spelling. */
static void read_content(struct answer *answer, struct scan part, bool in_bytes)
{
	while (scan_next(&part)) {
		if (!member_is(answer, part.value, "type",
			       "|text|output_text|")) {
			end_paragraph(answer);
			continue;
		}
		answer->recognised = true;
		add_part(answer, member(part.value, "text"));
		read_annotations(answer, part.value, in_bytes);
		for (struct scan citation = items_of(part.value, "citations");
		     scan_next(&citation);)
			cite_span(answer, answer->part, answer->text.len,
				  citation.value);
	}
	end_paragraph(answer);
}

/* Sources that the text's own "[n]" count into, and perhaps their titles. */
static void read_numbered(struct answer *answer, struct scan item,
			  struct str described)
{
	struct scan details = scan_begin(described);
	size_t position = 0;

	while (scan_next(&item)) {
		bool detailed =
			scan_next(&details) &&
			str_equal(member(details.value, "url"), item.value);
		struct str source = detailed ? details.value : item.value;

		position++;
		if (!url_of(answer, source).len)
			continue;
		buf_printf(&answer->numbered, "[%zu] ",
			   index_of(member(item.value, "id"), position));
		add_entry(answer, &answer->numbered, source);
	}
}

static void read_response(struct answer *answer, struct scan item,
			  bool in_bytes)
{
	while (scan_next(&item)) {
		answer->recognised |= member(item.value, "type").len > 0;
		if (member_is(answer, item.value, "type", "|search_results|"))
			read_numbered(answer, items_of(item.value, "results"),
				      STR(""));
		else if (member_is(answer, item.value, "type",
				   "|message|model_output|") &&
			 !member_is(answer, item.value, "phase",
				    "|commentary|"))
			read_content(answer, items_of(item.value, "content"),
				     in_bytes);
	}
}

static void read_completion(struct answer *answer, struct str reply)
{
	struct str message =
		member(first_item(items_of(reply, "choices")), "message");

	if (!message.len)
		return;
	answer->recognised = true;
	add_part(answer, member(message, "content"));
	read_annotations(answer, message, false);
	read_content(answer, items_of(message, "content"), false);
	read_numbered(answer, items_of(reply, "citations"),
		      member(reply, "search_results"));
	if (!answer->numbered.len)
		read_numbered(answer, items_of(reply, "search_results"),
			      STR(""));
}

/* Offsets are within a part that may not be named, but the text is sure. */
static void read_support(struct answer *answer, struct str support)
{
	struct str text = buf_str(&answer->text),
		   segment = member(support, "segment");
	struct str quoted =
		scan_string(member(segment, "text"), &answer->scratch);
	size_t start = index_of(member(segment, "startIndex|start_index"), 0);
	size_t end = index_of(member(segment, "endIndex|end_index"), 0);
	struct scan chunks = items_of(
		support, "groundingChunkIndices|grounding_chunk_indices");

	if (quoted.len && !str_equal(str_slice(text, start, end), quoted) &&
	    is_within_limit(answer)) {
		size_t later = str_find(str_from(text, start), quoted);

		answer->cited_bytes += MIN(later, text.len);
		start = later != NOT_FOUND ? start + later
					   : str_find(text, quoted);
		end = start + quoted.len;
	}
	while (start != NOT_FOUND && scan_next(&chunks)) {
		size_t chunk = index_of(chunks.value, NOT_FOUND);

		if (chunk < answer->chunks.len)
			cite_span(answer, offset_in_part(answer, start, true),
				  offset_in_part(answer, end, true),
				  answer->chunks.at[chunk]);
	}
}

/* The REST API writes names in one case, and its Python library in another. */
static void read_grounded(struct answer *answer, struct str candidate)
{
	struct str grounding =
		member(candidate, "groundingMetadata|grounding_metadata");
	struct scan chunk =
		items_of(grounding, "groundingChunks|grounding_chunks");

	answer->recognised |= candidate.len > 0;
	for (struct scan part = items_of(candidate, "content.parts");
	     scan_next(&part);)
		if (scan_kind(member(part.value, "thought")) != JV_KIND_TRUE)
			add_part(answer, member(part.value, "text"));
	answer->part = 0;
	while (scan_next(&chunk)) {
		vec_push(&answer->chunks, member(chunk.value, "web"));
		add_footnote(answer, member(chunk.value, "web"));
	}
	for (struct scan support = items_of(
		     grounding, "groundingSupports|grounding_supports");
	     scan_next(&support);)
		read_support(answer, support.value);
}

static int compare_notes(const void *left, const void *right)
{
	const struct note *a = left, *b = right;

	return a->at != b->at ? COMPARE(a->at, b->at)
			      : COMPARE(a->number, b->number);
}

static void write_answer(struct answer *answer, struct buf *out)
{
	struct str text = buf_str(&answer->text);
	size_t copied = 0;

	if (answer->notes.len)
		qsort(answer->notes.at, answer->notes.len, sizeof(struct note),
		      compare_notes);
	text.len = phrase_skip_back(text, text.len, "\n");
	for (size_t i = 0; i < answer->notes.len; i++) {
		const struct note *note = &answer->notes.at[i];

		buf_add(out, str_slice(text, copied, note->at));
		copied = note->at;
		if (!i || compare_notes(note - 1, note))
			buf_printf(out, "[^s%zu]", note->number);
	}
	buf_add(out, str_from(text, copied));
	if (text.len && answer->footnotes.len + answer->numbered.len) {
		buf_puts(out, "\n\n## Sources\n\n");
		buf_add(out, buf_str(&answer->numbered));
		buf_add(out, buf_str(&answer->footnotes));
		out->len--;
	}
}

bool reply_to_markdown(struct str reply, struct buf *markdown)
{
	struct answer answer = {0};

	reply = str_trim(reply);
	if (scan_check(reply))
		return false;
	read_response(&answer, items_of(reply, "output"), false);
	read_response(&answer, items_of(reply, "steps"), true);
	read_content(&answer, items_of(reply, "outputs"), true);
	read_content(&answer, items_of(reply, "content"), false);
	answer.recognised |= str_starts(member(reply, "content"), "[");
	read_completion(&answer, reply);
	read_grounded(&answer, first_item(items_of(reply, "candidates")));
	if (!is_within_limit(&answer)) {
		answer.recognised = false;
		errno = EFBIG;
	}
	if (answer.recognised)
		write_answer(&answer, markdown);

	buf_release(&answer.text);
	vec_release(&answer.notes);
	vec_release(&answer.chunks);
	intern_release(&answer.urls);
	buf_release(&answer.footnotes);
	buf_release(&answer.numbered);
	buf_release(&answer.url);
	buf_release(&answer.title);
	buf_release(&answer.scratch);
	return answer.recognised;
}
