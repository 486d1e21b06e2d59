#include "model/normalizer.h"

#include <nettle/base64.h>
#include <utf8proc.h>

#include "core/scan.h"
#include "core/utf8.h"
#include "model/refuse.h"

struct step {
	void (*apply)(const struct step *, struct str text, struct buf *out);
	bool left, right; /* the ends to strip */

	/*
	 * SentencePiece's character map: the size of a double-array trie, the
	 * trie, and the terminated replacements that its leaves point to.
	 */
	struct buf map;
	struct str trie, replacements;
};

static bool is_white_space(int32_t c)
{
	utf8proc_category_t category = utf8proc_category(c);

	return ascii_is_space(c) || c == 0x85 ||
	       (category >= UTF8PROC_CATEGORY_ZS &&
		category <= UTF8PROC_CATEGORY_ZP);
}

static void strip(const struct step *step, struct str text, struct buf *out)
{
	size_t start = 0, end = text.len;

	for (size_t at = start;
	     step->left && at < end && is_white_space(utf8_next(text, &at));)
		start = at;
	for (size_t at = end; step->right && at > start &&
			      is_white_space(utf8_previous(text, &at));)
		end = at;
	buf_add(out, str_slice(text, start, end));
}

static void squeeze(const struct step *step, struct str text, struct buf *out)
{
	(void)step;
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] != ' ' || str_at(text, i - 1) != ' ')
			buf_putc(out, text.ptr[i]);
}

/* 0 outside the bytes, so that a damaged map matches nothing. */
static uint32_t unit_at(struct str units, size_t index)
{
	uint32_t unit = 0;

	if (index < units.len / sizeof(unit))
		memcpy(&unit, units.ptr + index * sizeof(unit), sizeof(unit));
	return unit;
}

static uint32_t unit_offset(uint32_t unit)
{
	return (unit >> 10) << (unit & 0x200 ? 8 : 0);
}

/* Adds what replaces the shortest prefix of `key` that the map has. */
static bool replace(const struct step *step, struct str key, struct buf *out)
{
	const uint32_t is_leaf = 1U << 31, has_leaf = 0x100;
	uint32_t node = unit_offset(unit_at(step->trie, 0));

	for (size_t i = 0; i < key.len && key.ptr[i]; i++) {
		uint8_t byte = (uint8_t)key.ptr[i];
		uint32_t unit = unit_at(step->trie, node ^ byte);

		if ((unit & (is_leaf | 0xff)) != byte)
			break;
		node ^= byte ^ unit_offset(unit);
		if (unit & has_leaf) {
			struct str rest =
				str_from(step->replacements,
					 unit_at(step->trie, node) & ~is_leaf);

			buf_add(out, str_cut(&rest, '\0'));
			return true;
		}
	}
	return false;
}

static struct str first_grapheme(struct str text)
{
	size_t end = 0;
	int32_t state = 0, last = utf8_next(text, &end);

	for (size_t at = end; at < text.len; end = at) {
		int32_t next = utf8_next(text, &at);

		if (utf8proc_grapheme_break_stateful(last, next, &state))
			break;
		last = next;
	}
	return str_slice(text, 0, end);
}

/* As Hugging Face does: a short grapheme whole, or else each character. */
static void map(const struct step *step, struct str text, struct buf *out)
{
	while (text.len) {
		struct str rest = first_grapheme(text);

		text = str_from(text, rest.len);
		if (rest.len < 6 && replace(step, rest, out))
			continue;
		while (rest.len) {
			struct str character = utf8_head(rest, 1);

			if (!replace(step, character, out))
				buf_add(out, character);
			rest = str_from(rest, character.len);
		}
	}
}

static bool read_map(struct step *step, struct str raw)
{
	struct base64_decode_ctx decoder;
	struct buf scratch = {0};
	struct str text = scan_string(raw, &scratch);
	uint8_t *bytes = (uint8_t *)buf_reserve(&step->map, text.len);
	size_t length = text.len;

	base64_decode_init(&decoder);

	bool ok = base64_decode_update(&decoder, &length, bytes, text.len,
				       text.ptr);
	struct str whole = {step->map.ptr, ok ? length : 0};
	size_t trie_end = sizeof(uint32_t) + unit_at(whole, 0);

	step->trie = str_slice(whole, sizeof(uint32_t), trie_end);
	step->replacements = str_from(whole, trie_end);
	buf_release(&scratch);
	return step->replacements.len > 0;
}

static bool has(struct str raw, const char *path, const char *value)
{
	return str_is(scan_path(raw, str_of(path)), value);
}

bool normalizer_add(struct normalizer *normalizer, struct str raw,
		    struct buf *error)
{
	struct step step = {0};

	if (has(raw, "type", "\"Sequence\"")) {
		struct scan scan =
			scan_begin(scan_path(raw, STR("normalizers")));

		while (scan_next(&scan))
			if (!normalizer_add(normalizer, scan.value, error))
				return false;
		return true;
	}
	if (has(raw, "type", "\"Strip\""))
		step = (struct step){strip, has(raw, "strip_left", "true"),
				     has(raw, "strip_right", "true")};
	else if (has(raw, "pattern.Regex", "\" {2,}\"") &&
		 has(raw, "content", "\" \""))
		step.apply = squeeze;
	else if (read_map(&step, scan_path(raw, STR("precompiled_charsmap"))))
		step.apply = map;
	vec_push(&normalizer->steps, step);
	return step.apply || REFUSE(error,
				    "tokenizer.json has a normalizer that is "
				    "not DeBERTa-v3's: %.*s",
				    STR_ARG(scan_path(raw, STR("type"))));
}

void normalizer_release(struct normalizer *normalizer)
{
	for (size_t i = 0; i < normalizer->steps.len; i++)
		buf_release(&normalizer->steps.at[i].map);
	vec_release(&normalizer->steps);
}

void normalizer_apply(const struct normalizer *normalizer, struct str given,
		      struct buf *text)
{
	for (size_t at = 0; at < given.len;)
		utf8_put(text, utf8_next(given, &at));
	for (size_t i = 0; i < normalizer->steps.len; i++) {
		const struct step *step = &normalizer->steps.at[i];
		struct buf out = {0};

		step->apply(step, buf_str(text), &out);
		buf_release(text);
		*text = out;
	}
}
