#include "model/vocabulary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/scan.h"
#include "model/refuse.h"

/* SentencePiece makes pieces of 16 characters at the most. */
#define MAX_PIECE_BYTES 256

static uint32_t *slots_of(const struct vocabulary *vocabulary)
{
	return (uint32_t *)(vocabulary->pieces + vocabulary->size);
}

static const char *text_of(const struct vocabulary *vocabulary)
{
	return (const char *)(slots_of(vocabulary) + vocabulary->slots);
}

static struct str spelling_of(const struct vocabulary *vocabulary, uint32_t id)
{
	size_t start = id ? vocabulary->pieces[id - 1].end : 0;

	return (struct str){text_of(vocabulary) + start,
			    vocabulary->pieces[id].end - start};
}

/* The slot that holds a spelling's id, or the free one where that belongs. */
static uint32_t *slot_for(const struct vocabulary *vocabulary,
			  struct str spelling)
{
	for (uint64_t i = XXH3_64bits(spelling.ptr, spelling.len);; i++) {
		uint32_t *slot = &slots_of(vocabulary)[i % vocabulary->slots];

		if (*slot == NO_PIECE ||
		    str_equal(spelling_of(vocabulary, *slot), spelling))
			return slot;
	}
}

uint32_t vocabulary_find(const struct vocabulary *vocabulary,
			 struct str spelling)
{
	return *slot_for(vocabulary, spelling);
}

struct str vocabulary_normalizer(const struct vocabulary *vocabulary)
{
	return str_of(text_of(vocabulary) +
		      vocabulary->pieces[vocabulary->size - 1].end);
}

/* Adds each ["spelling", score] to `block` and `text`, and counts them. */
static uint32_t read_pieces(struct str list, struct buf *block,
			    struct buf *text)
{
	struct buf scratch = {0};
	uint32_t count = 0;

	for (struct scan item = scan_begin(list); scan_next(&item); count++) {
		struct scan part = scan_begin(item.value);
		struct str spelling = scan_string(
			scan_next(&part) ? part.value : STR(""), &scratch);
		struct piece piece = {.end = text->len + spelling.len};

		if (!spelling.len || spelling.len > MAX_PIECE_BYTES ||
		    !scan_next(&part) ||
		    !scan_number(part.value, &piece.score)) {
			count = 0;
			break;
		}
		buf_add(text, spelling);
		buf_add(block, (struct str){(char *)&piece, sizeof(piece)});
	}
	buf_release(&scratch);
	return count;
}

static void index_pieces(struct vocabulary *vocabulary)
{
	for (uint32_t id = 0; id < vocabulary->size; id++) {
		struct str spelling = spelling_of(vocabulary, id);

		if (str_is(spelling, "[CLS]"))
			vocabulary->opener = id;
		else if (str_is(spelling, "[SEP]"))
			vocabulary->separator = id;
		else if (str_is(spelling, "[UNK]"))
			vocabulary->unknown = id;
		else if (!str_is(spelling, "[PAD]") &&
			 !str_is(spelling, "[MASK]"))
			*slot_for(vocabulary, spelling) = id;
		vocabulary->longest =
			MAX(vocabulary->longest, (uint32_t)spelling.len);
		vocabulary->lowest_score = MIN(vocabulary->lowest_score,
					       vocabulary->pieces[id].score);
	}
}

bool vocabulary_compile(struct str json, struct buf *block, struct buf *error)
{
	const char *damage = scan_check(json = str_trim(json));
	struct buf text = {0};

	if (damage)
		return REFUSE(error,
			      "tokenizer.json is cut short or damaged: %s",
			      damage);
	if (str_find(scan_path(json, STR("pre_tokenizer")),
		     STR("\"Metaspace\"")) == NOT_FOUND)
		return REFUSE(error, "tokenizer.json is not SentencePiece's");
	buf_reserve(block, sizeof(struct vocabulary));
	block->len = sizeof(struct vocabulary);

	uint32_t size =
		read_pieces(scan_path(json, STR("model.vocab")), block, &text);
	size_t table_size = 2 * sizeof(uint32_t) * size;

	memset(buf_reserve(block, table_size), 0xff, table_size);
	block->len += table_size;
	buf_add(block, buf_str(&text));
	buf_add(block, scan_path(json, STR("normalizer")));
	buf_putc(block, '\0');
	buf_release(&text);

	struct vocabulary *made = (void *)block->ptr;

	*made = (struct vocabulary){size, 2 * size, .opener = NO_PIECE,
				    .separator = NO_PIECE, .unknown = NO_PIECE};
	index_pieces(made);
	if (!size)
		return REFUSE(error,
			      "tokenizer.json has no Unigram vocabulary");
	return (made->opener < size && made->separator < size &&
		made->unknown < size) ||
	       REFUSE(error, "tokenizer.json lacks [CLS], [SEP] or [UNK]");
}
