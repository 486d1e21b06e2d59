#include "judge/contest.h"
#include "judge/details.h"

static bool is_name_word(const struct word *word)
{
	return word->flags & (WORD_CAPITAL | WORD_ACRONYM) &&
	       !(word->flags & (WORD_FUNCTION | WORD_NUMBER));
}

/* A sentence's first word is a name only if the source never lowers it. */
static bool is_always_name(const struct passage_index *source, uint64_t key)
{
	index_each(w, source, key)
		if (!is_name_word(&source->words.at[w]))
			return false;
	return index_find(source, key) != INDEX_END;
}

static bool continues_name(const struct word *word)
{
	return is_name_word(word) && !(word->flags & WORD_AFTER_PAUSE);
}

static bool is_rival_word(const struct contest *contest,
			  const struct word *word)
{
	return is_name_word(word) &&
	       words_find(&contest->comparison->words, word->key) == NOT_FOUND;
}

/* The names in the closest sentences that the claim does not have. */
static void enter_rivals(struct contest *contest)
{
	const struct comparison *comparison = contest->comparison;
	const struct word *words = comparison->source->words.at;

	for (size_t i = 0; i < comparison->picked.len; i++) {
		const struct sentence *sentence =
			&comparison->source->sentences
				 .at[comparison->picked.at[i]];

		for (size_t w = sentence->first_word; w < sentence->end_word;) {
			struct span name = {w, w + 1};

			if (is_rival_word(contest, &words[w])) {
				while (name.end < sentence->end_word &&
				       continues_name(&words[name.end]) &&
				       is_rival_word(contest, &words[name.end]))
					name.end++;
				if (w > sentence->first_word ||
				    is_always_name(comparison->source,
						   words[w].key))
					contest_enter(contest, name, false);
			}
			w = name.end;
		}
	}
}

/* The key of "WHO" for "World Health Organization". */
static uint64_t initials_key(struct str text, const struct words *words,
			     struct span name)
{
	char initials[8];
	size_t count = MIN(name.end - name.start, sizeof(initials));

	for (size_t i = 0; i < count; i++)
		initials[i] = text.ptr[words->at[name.start + i].start];
	return count < 2 ? 0 : word_key((struct str){initials, count});
}

/* Whether words in a row begin with its letters: "QEC", "FT". */
static bool source_spells_out(const struct passage_index *source,
			      struct str acronym)
{
	const struct words *words = &source->words;

	acronym.len -= str_ends(acronym, "s");
	for (size_t w = 0; w < words->len; w++) {
		size_t letters = 0;

		for (size_t next = w;
		     next < words->len && letters < acronym.len; next++) {
			const struct word *word = &words->at[next];

			if (letters && word->flags & WORD_AFTER_PAUSE)
				break;
			if (!word_is_content(word) && letters && next - w < 8)
				continue;
			if (ascii_lower(source->text.ptr[word->start]) !=
			    ascii_lower(acronym.ptr[letters]))
				break;
			letters++;
		}
		if (letters == acronym.len)
			return true;
	}
	return false;
}

/* How many words of the name, from its first, the source has at word `at`. */
static size_t matched_at(const struct comparison *comparison, struct span name,
			 size_t at)
{
	const struct words *source = &comparison->source->words;
	size_t count = 0;

	while (name.start + count < name.end && at + count < source->len &&
	       source->at[at + count].key ==
		       comparison->words.at[name.start + count].key)
		count++;
	return count;
}

/*
 * The longest start of the name that the source has in one piece, or that it
 * lacks altogether. Half of a name can be right and the other half wrong.
 */
static struct span first_piece(const struct comparison *comparison,
			       struct span name)
{
	const struct passage_index *source = comparison->source;
	const struct word *words = comparison->words.at;
	struct span piece = {name.start, name.start};

	index_each(w, source, words[name.start].key)
		piece.end = MAX(piece.end,
				name.start + matched_at(comparison, name, w));
	if (piece.end == piece.start)
		while (piece.end < name.end &&
		       index_find(source, words[piece.end].key) == INDEX_END)
			piece.end++;
	return piece;
}

static void compare_piece(struct comparison *comparison, struct span piece)
{
	struct features *features = &comparison->features;
	struct contest contest = contest_begin(comparison, piece);
	size_t uses = 0;

	for (size_t i = piece.start; i < piece.end; i++) {
		index_each(w, comparison->source, comparison->words.at[i].key) {
			if (uses++ >= CONTEST_MAX_USES)
				break;

			size_t end =
				w + matched_at(comparison,
					       (struct span){i, piece.end}, w);

			contest_enter(&contest, (struct span){w, end}, true);
		}
	}
	enter_rivals(&contest);
	contest_settle(&contest, &features->name_rival, (struct str){0},
		       (struct str){0});
	/* What a page is about need not be named in each of its sentences. */
	if (uses <= 2 * (piece.end - piece.start))
		raise_to(&features->name_adrift, contest_adrift(&contest));
}

static bool is_abbreviated_there(const struct comparison *comparison,
				 struct span name)
{
	const struct words *words = &comparison->words;
	const struct word *first = &words->at[name.start];
	struct str text = buf_str(&comparison->statement);

	if (span_length(name) > 1)
		return comparison_source_has(comparison,
					     initials_key(text, words, name));
	return first->flags & WORD_ACRONYM &&
	       source_spells_out(comparison->source, word_text(text, first));
}

static void compare_name(struct comparison *comparison, struct span name)
{
	const struct words *words = &comparison->words;
	struct features *features = &comparison->features;
	size_t found = 0, given = 0, count = name.end - name.start;

	for (size_t i = name.start; i < name.end; i++) {
		found += comparison_source_has(comparison, words->at[i].key);
		given += words_find(&comparison->context, words->at[i].key) !=
			 NOT_FOUND;
	}
	if (found < count && is_abbreviated_there(comparison, name))
		return;
	for (struct span rest = name; rest.start < rest.end;) {
		struct span piece = first_piece(comparison, rest);

		compare_piece(comparison, piece);
		if (found == count && piece.end < name.end)
			features->name_split = 1;
		rest.start = piece.end;
	}
	if (found)
		return;
	*(given ? &features->given_name_missing : &features->name_missing) = 1;
	if (!comparison->unfound.len)
		comparison->unfound = place_text(
			buf_str(&comparison->statement), words, name);
}

void names_compare(struct comparison *comparison)
{
	const struct words *words = &comparison->words;
	size_t names = 0;

	for (size_t i = 0; i < words->len && names < CONTEST_MAX_DETAILS; i++) {
		if (!is_name_word(&words->at[i]) ||
		    (!i && !(words->at[0].flags & WORD_ACRONYM) &&
		     !is_always_name(comparison->source, words->at[0].key)))
			continue;

		struct span name = {i, i + 1};

		while (name.end < words->len &&
		       continues_name(&words->at[name.end]))
			name.end++;
		vec_push(&comparison->details,
			 place_text(buf_str(&comparison->statement), words,
				    name));
		compare_name(comparison, name);
		names++;
		i = name.end - 1;
	}
}
