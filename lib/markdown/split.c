/* Cutting a passage into sentences, and giving each its citations. */
#include "markdown/passage.h"

#include "text/phrase.h"
#include "text/sentences.h"

#define MAX_LABEL_WORDS 3

static struct str first_sentence(struct str text)
{
	return str_slice(text, 0, sentence_length(text));
}

/* "**Costs.** They fell" starts with a heading, not with a claim. */
static bool is_label(const struct passage *passage, struct span text)
{
	struct str words = span_text(traced_str(&passage->text), text);
	const uint32_t *origin = passage->text.origin + text.start;
	size_t last = phrase_skip_back(words, words.len, ".:");
	bool bold = last && origin[0] & origin[last - 1] & ORIGIN_EMPHASIS;

	return !phrase_has_words(words, bold ? MAX_LABEL_WORDS + 1 : 2);
}

/* A marker belongs to the sentence on its left, so also one at `end`. */
static void take_sites(struct passage *passage, struct sentence *sentence,
		       size_t end)
{
	struct str text =
		str_slice(traced_str(&passage->text), 0, sentence->text.end);
	size_t last_word = text.len;

	while (last_word > sentence->text.start &&
	       !phrase_word_before(text, last_word).len)
		utf8_previous(text, &last_word);
	for (; sentence->sites.end < passage->sites.len &&
	       passage->sites.at[sentence->sites.end].at <= end;
	     sentence->sites.end++) {
		struct site *site = &passage->sites.at[sentence->sites.end];

		site->closing = site->at >= last_word;
		sentence->source.start =
			MIN(sentence->source.start, site->token->source.start);
		sentence->source.end =
			MAX(sentence->source.end, site->token->source.end);
	}
}

void passage_split(struct passage *passage)
{
	struct str text = traced_str(&passage->text);
	size_t sites = 0;

	passage->sentences.len = 0;
	for (size_t start = 0, end; start < text.len; start = end) {
		struct str whole = first_sentence(str_from(text, start));
		struct span words = span_of(text, str_trim(whole));

		end = start + whole.len;
		if (!phrase_has_words(whole, 1))
			continue;

		size_t first = traced_offset(&passage->text, words.start);
		size_t last = traced_offset(&passage->text, words.end - 1);
		struct sentence sentence = {
			words, {first, last + 1}, {sites, sites}};

		/* A stray bracket may follow, with markers after it. */
		for (struct str next;
		     (next = first_sentence(str_from(text, end))).len &&
		     !phrase_has_words(next, 1);)
			end += next.len;
		take_sites(passage, &sentence, end);
		sentence.is_label = !start && end < text.len &&
				    sentence.sites.end == sites &&
				    is_label(passage, sentence.text);
		sites = sentence.sites.end;
		vec_push(&passage->sentences, sentence);
	}
}
