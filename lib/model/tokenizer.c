#include "model/tokenizer.h"

#include <math.h>

#include "core/intern.h"
#include "core/scan.h"
#include "core/utf8.h"
#include "model/normalizer.h"
#include "model/refuse.h"

/* Stands for the space before a word. */
#define WORD_MARK "\u2581"

/* SentencePiece makes pieces of 16 characters at the most. */
#define MAX_PIECE_BYTES 256

/* How much worse than the rarest piece an unknown character scores. */
#define UNKNOWN_PENALTY 10

struct piece {
	double score; /* a log probability; NaN for a marker */
	uint32_t id;
};

struct tokenizer {
	struct normalizer *normalizer;
	struct intern spellings;
	VEC(struct piece) pieces; /* by the number of their spelling */
	size_t size, longest;
	struct piece unknown, opener, separator;
};

/* Reads ["spelling", score]. */
static bool add_piece(struct tokenizer *tokenizer, struct str raw,
		      struct buf *scratch)
{
	struct scan scan = scan_begin(raw);
	struct piece piece = {.id = (uint32_t)tokenizer->size++};

	if (!scan_next(&scan))
		return false;

	struct str spelling = scan_string(scan.value, scratch);

	if (!spelling.len || spelling.len > MAX_PIECE_BYTES ||
	    !scan_next(&scan) || !scan_number(scan.value, &piece.score))
		return false;

	size_t number = intern_add(&tokenizer->spellings, spelling);

	if (number == tokenizer->pieces.len)
		vec_push(&tokenizer->pieces, piece);
	else
		tokenizer->pieces.at[number] = piece;
	tokenizer->longest = MAX(tokenizer->longest, spelling.len);
	tokenizer->unknown.score =
		MIN(tokenizer->unknown.score, piece.score - UNKNOWN_PENALTY);
	return true;
}

/* Puts a marker out of text's reach. `id` may be NULL. */
static bool reserve(struct tokenizer *tokenizer, const char *marker,
		    uint32_t *id)
{
	size_t number = intern_find(&tokenizer->spellings, str_of(marker));

	if (number >= tokenizer->pieces.len)
		return false;
	tokenizer->pieces.at[number].score = NAN;
	if (id)
		*id = tokenizer->pieces.at[number].id;
	return true;
}

static bool read_vocabulary(struct tokenizer *tokenizer, struct str model,
			    struct buf *error)
{
	struct scan scan = scan_begin(scan_path(model, STR("vocab")));
	struct buf scratch = {0};
	bool ok = true;

	while (ok && scan_next(&scan))
		ok = add_piece(tokenizer, scan.value, &scratch);
	buf_release(&scratch);
	if (!ok)
		return REFUSE(error,
			      "tokenizer.json has no Unigram vocabulary");
	reserve(tokenizer, "[PAD]", NULL);
	reserve(tokenizer, "[MASK]", NULL);
	return (reserve(tokenizer, "[CLS]", &tokenizer->opener.id) &&
		reserve(tokenizer, "[SEP]", &tokenizer->separator.id) &&
		reserve(tokenizer, "[UNK]", &tokenizer->unknown.id)) ||
	       REFUSE(error, "tokenizer.json lacks [CLS], [SEP] or [UNK]");
}

static bool read_parts(struct tokenizer *tokenizer, struct str json,
		       struct buf *error)
{
	struct scan scan = scan_begin(str_trim(json));
	struct str model = {0}, normalizer = {0}, splitter = {0};

	while (scan_next(&scan)) {
		if (scan_key_is(scan.key, STR("model")))
			model = scan.value;
		else if (scan_key_is(scan.key, STR("normalizer")))
			normalizer = scan.value;
		else if (scan_key_is(scan.key, STR("pre_tokenizer")))
			splitter = scan.value;
	}
	if (scan.error)
		return REFUSE(error,
			      "tokenizer.json is cut short or damaged: %s",
			      scan.error);
	if (str_find(splitter, STR("\"Metaspace\"")) == NOT_FOUND)
		return REFUSE(error, "tokenizer.json is not SentencePiece's");
	tokenizer->normalizer = normalizer_new(normalizer, error);
	return tokenizer->normalizer &&
	       read_vocabulary(tokenizer, model, error);
}

struct tokenizer *tokenizer_new(struct str json, struct buf *error)
{
	struct tokenizer *tokenizer = xcalloc(1, sizeof(*tokenizer));

	if (read_parts(tokenizer, json, error))
		return tokenizer;
	tokenizer_free(tokenizer);
	return NULL;
}

void tokenizer_free(struct tokenizer *tokenizer)
{
	if (!tokenizer)
		return;
	normalizer_free(tokenizer->normalizer);
	intern_release(&tokenizer->spellings);
	vec_release(&tokenizer->pieces);
	free(tokenizer);
}

size_t tokenizer_size(const struct tokenizer *tokenizer)
{
	return tokenizer->size;
}

/* The best way found to spell a word up to some byte, by its last piece. */
struct path {
	double score;
	uint32_t id, length;
};

static void extend(struct path *paths, size_t start, size_t end,
		   struct piece piece)
{
	double score = paths[start].score + piece.score;

	if (!paths[end].length || score > paths[end].score)
		paths[end] =
			(struct path){score, piece.id, (uint32_t)(end - start)};
}

static void extend_all(const struct tokenizer *tokenizer, struct str word,
		       size_t start, struct path *paths)
{
	size_t last = MIN(word.len, start + tokenizer->longest);
	bool is_first = true;

	for (size_t end = start; is_first || end < last; is_first = false) {
		utf8_next(word, &end);

		size_t number = intern_find(&tokenizer->spellings,
					    str_slice(word, start, end));

		if (number != NOT_FOUND &&
		    !isnan(tokenizer->pieces.at[number].score))
			extend(paths, start, end, tokenizer->pieces.at[number]);
		else if (is_first)
			extend(paths, start, end, tokenizer->unknown);
	}
}

/* Viterbi's search for the likeliest pieces. A run of unknowns is one. */
static void encode_word(const struct tokenizer *tokenizer, struct str word,
			token_list *out)
{
	struct path *paths = xcalloc(word.len + 1, sizeof(*paths));
	uint32_t unknown = tokenizer->unknown.id;
	size_t first = out->len;

	for (size_t start = 0; start < word.len; utf8_next(word, &start))
		extend_all(tokenizer, word, start, paths);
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

	buf_add(&normal, text);
	normalizer_apply(tokenizer->normalizer, &normal);
	for (text = buf_str(&normal); text.len && tokens.len < limit;) {
		word.len = 0;
		buf_puts(&word, WORD_MARK);
		for (text = str_from(text, space_length(text));
		     text.len && !space_length(text); text = str_from(text, 1))
			buf_putc(&word, text.ptr[0]);
		encode_word(tokenizer, buf_str(&word), &tokens);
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
	vec_push(&pair, tokenizer->opener.id);
	for (size_t i = 0; i < COUNT(parts); i++) {
		for (size_t j = 0; j < parts[i].len; j++)
			vec_push(&pair, parts[i].at[j]);
		vec_push(&pair, tokenizer->separator.id);
		vec_release(&parts[i]);
	}
	return pair;
}

size_t tokenizer_second_start(const struct tokenizer *tokenizer,
			      token_list pair)
{
	size_t at = 0;

	while (pair.at[at] != tokenizer->separator.id)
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
