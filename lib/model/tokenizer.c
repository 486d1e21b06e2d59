#include "model/tokenizer.h"

#include "core/utf8.h"
#include "model/normalizer.h"
#include "model/vocabulary.h"

/* Stands for the space before a word. */
#define WORD_MARK "\u2581"

/* How much worse than the rarest piece an unknown character scores. */
#define UNKNOWN_PENALTY 10

struct tokenizer {
	struct vocabulary *vocabulary;
	struct normalizer normalizer;
};

struct tokenizer *tokenizer_new(struct buf *block, struct buf *error)
{
	struct tokenizer *tokenizer = xcalloc(1, sizeof(*tokenizer));

	tokenizer->vocabulary = (void *)buf_detach(block);
	if (normalizer_add(&tokenizer->normalizer,
			   vocabulary_normalizer(tokenizer->vocabulary), error))
		return tokenizer;
	tokenizer_free(tokenizer);
	return NULL;
}

void tokenizer_free(struct tokenizer *tokenizer)
{
	if (!tokenizer)
		return;
	normalizer_release(&tokenizer->normalizer);
	free(tokenizer->vocabulary);
	free(tokenizer);
}

size_t tokenizer_size(const struct tokenizer *tokenizer)
{
	return tokenizer->vocabulary->size;
}

/* The best way found to spell a word up to some byte, by its last piece. */
struct path {
	double score;
	uint32_t id, length;
};

static void extend(struct path *paths, size_t start, size_t end, uint32_t id,
		   double score)
{
	score += paths[start].score;
	if (!paths[end].length || score > paths[end].score)
		paths[end] = (struct path){score, id, (uint32_t)(end - start)};
}

static void extend_all(const struct vocabulary *vocabulary, struct str word,
		       size_t start, struct path *paths)
{
	size_t last = MIN(word.len, start + vocabulary->longest);
	bool is_first = true;

	for (size_t end = start; is_first || end < last; is_first = false) {
		utf8_next(word, &end);

		uint32_t id = vocabulary_find(vocabulary,
					      str_slice(word, start, end));

		if (id != NO_PIECE)
			extend(paths, start, end, id,
			       vocabulary->pieces[id].score);
		else if (is_first)
			extend(paths, start, end, vocabulary->unknown,
			       vocabulary->lowest_score - UNKNOWN_PENALTY);
	}
}

/* Viterbi's search for the likeliest pieces. A run of unknowns is one. */
static void encode_word(const struct vocabulary *vocabulary, struct str word,
			token_list *out)
{
	struct path *paths = xcalloc(word.len + 1, sizeof(*paths));
	uint32_t unknown = vocabulary->unknown;
	size_t first = out->len;

	for (size_t start = 0; start < word.len; utf8_next(word, &start))
		extend_all(vocabulary, word, start, paths);
	for (size_t end = word.len; end; end -= paths[end].length)
		if (paths[end].id != unknown || out->len == first ||
		    out->at[out->len - 1] != unknown)
			vec_push(out, paths[end].id);
	for (size_t a = first, b = out->len; a + 1 < b; a++, b--) {
		uint32_t id = out->at[a];

		out->at[a] = out->at[b - 1];
		out->at[b - 1] = id;
	}
	free(paths);
}

/* How long the space or mark is that begins `text`; 0 if none does. */
static size_t space_length(struct str text)
{
	if (str_starts(text, WORD_MARK))
		return strlen(WORD_MARK);
	return str_at(text, 0) == ' ';
}

/* Stops soon after `limit` tokens. */
static token_list encode_text(const struct tokenizer *tokenizer,
			      struct str text, size_t limit)
{
	struct buf normal = {0}, word = {0};
	token_list tokens = {0};

	normalizer_apply(&tokenizer->normalizer, text, &normal);
	for (text = buf_str(&normal); text.len && tokens.len < limit;) {
		word.len = 0;
		buf_puts(&word, WORD_MARK);
		for (text = str_from(text, space_length(text));
		     text.len && !space_length(text); text = str_from(text, 1))
			buf_putc(&word, text.ptr[0]);
		encode_word(tokenizer->vocabulary, buf_str(&word), &tokens);
	}
	buf_release(&normal);
	buf_release(&word);
	return tokens;
}

token_list tokenizer_encode(const struct tokenizer *tokenizer, struct str first,
			    struct str second, size_t limit)
{
	size_t room = limit - 3;
	token_list pair = {0}, parts[] = {encode_text(tokenizer, first, room),
					  encode_text(tokenizer, second, room)};

	parts[1].len = MIN(parts[1].len, room - MIN(parts[0].len, room / 4));
	parts[0].len = MIN(parts[0].len, room - parts[1].len);
	vec_push(&pair, tokenizer->vocabulary->opener);
	for (size_t i = 0; i < COUNT(parts); i++) {
		for (size_t j = 0; j < parts[i].len; j++)
			vec_push(&pair, parts[i].at[j]);
		vec_push(&pair, tokenizer->vocabulary->separator);
		vec_release(&parts[i]);
	}
	return pair;
}

size_t tokenizer_second_start(const struct tokenizer *tokenizer,
			      token_list pair)
{
	size_t at = 0;

	while (pair.at[at] != tokenizer->vocabulary->separator)
		at++;
	return at + 1;
}

struct str tokenizer_word_at(const struct tokenizer *tokenizer, struct str text,
			     size_t index)
{
	struct str word = {0};

	for (size_t seen = 0; text.len && seen <= index;) {
		word = str_cut(&text, ' ');

		token_list tokens = encode_text(tokenizer, word, index + 1);

		seen += tokens.len;
		vec_release(&tokens);
	}
	return word;
}
