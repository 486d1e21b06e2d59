#include "text/index.h"

#include "core/utf8.h"
#include "text/sentences.h"

#define MAX_SENTENCE_BYTES 520

/* Where to cut text that has no sentence end: at a pause, or else a space. */
static size_t piece_length(struct str text)
{
	static const char *const breaks[] = {"; ", "；", " | ",
					     ", ", "，", " "};
	size_t end = MIN(text.len / 2, MAX_SENTENCE_BYTES * 3 / 4);

	if (text.len <= MAX_SENTENCE_BYTES)
		return text.len;
	for (size_t i = 0; i < COUNT(breaks); i++)
		for (size_t at = end; at > end / 2; at--)
			if (str_starts(str_from(text, at), breaks[i]))
				return at + strlen(breaks[i]);
	while (end < text.len && utf8_is_continuation(text.ptr[end]))
		end++;
	return end;
}

static void add_sentence(struct passage_index *index, struct str text,
			 uint32_t header)
{
	while (text.len) {
		size_t length = piece_length(text);
		struct str piece = str_trim(str_slice(text, 0, length));
		struct span span = span_of(index->text, piece);
		uint32_t first = (uint32_t)index->words.len;

		words_split(str_slice(index->text, 0, span.end), span.start,
			    &index->words);
		if (piece.len)
			vec_push(&index->sentences,
				 (struct sentence){span, first,
						   (uint32_t)index->words.len,
						   header});
		text = str_from(text, length);
	}
}

static void split_text(struct passage_index *index)
{
	uint32_t header = INDEX_END;

	for (struct str rest = index->text; rest.len;) {
		struct str line = str_cut(&rest, '\n');

		if (str_find(line, STR(" | ")) != NOT_FOUND) {
			uint32_t row = (uint32_t)index->sentences.len;

			add_sentence(index, line, header);
			header = MIN(header, row);
			continue;
		}
		header = INDEX_END;
		while (line.len) {
			size_t length = sentence_length(line);

			add_sentence(index, str_slice(line, 0, length), header);
			line = str_from(line, length);
		}
	}
}

static uint32_t *slot_for(const struct passage_index *index, uint64_t key)
{
	size_t mask = ((size_t)1 << index->slot_bits) - 1;
	size_t i = key >> (64 - index->slot_bits);

	while (index->slots[i] != INDEX_END &&
	       index->words.at[index->slots[i]].key != key)
		i = (i + 1) & mask;
	return &index->slots[i];
}

static void link_words(struct passage_index *index)
{
	index->slot_bits = 4;
	while (((size_t)1 << index->slot_bits) < index->words.len * 3 / 2)
		index->slot_bits++;

	size_t slots = (size_t)1 << index->slot_bits;

	index->slots = xrealloc(NULL, slots, sizeof(*index->slots));
	memset(index->slots, 0xff, slots * sizeof(*index->slots));
	index->postings = xcalloc(index->words.len, sizeof(*index->postings));
	for (uint32_t s = (uint32_t)index->sentences.len; s--;) {
		const struct sentence *sentence = &index->sentences.at[s];

		for (uint32_t w = sentence->end_word;
		     w-- > sentence->first_word;) {
			uint32_t *first =
				slot_for(index, index->words.at[w].key);

			index->postings[w] = (struct posting){s, *first};
			*first = w;
		}
	}
}

struct passage_index *passage_index_new(struct str text)
{
	struct passage_index *index = xcalloc(1, sizeof(*index));

	index->text = text;
	vec_reserve(&index->words, text.len / 6);
	split_text(index);
	link_words(index);
	return index;
}

void passage_index_free(struct passage_index *index)
{
	if (!index)
		return;
	vec_release(&index->words);
	vec_release(&index->sentences);
	free(index->postings);
	free(index->slots);
	free(index);
}

uint32_t index_find(const struct passage_index *index, uint64_t key)
{
	return *slot_for(index, key);
}
