#include "markdown/passage.h"

#include <utf8proc.h>

#include "markdown/works.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MIN_CLAUSE_WORDS 3

/* After these a bare URL is a noun. */
static const char address_prepositions[] = "|at|on|in|from|to|of|by|is|visit|";

/* These mean nothing once the marker that follows them is gone. */
static const char attributions[] =
	"|according to|as shown in|as noted in|as reported in|as reported by"
	"|as described in|as discussed in|as detailed in|as stated in"
	"|as seen in|see also|see|based on|per|in|";

struct lifter {
	struct passage *passage;
	const struct document *document;
	struct str text; /* the document's, up to the end of the part */
	size_t start;	 /* of the part */
	size_t copied;
};

/* Tokens side by side, and what goes with them. */
struct run {
	struct span marks, whole;
	bool enclosed; /* in parentheses of its own */
	bool worded;   /* it has a link with words, or an identifier */
	bool has_url;  /* it has a bare one */
};

static struct str written(const struct lifter *lifter)
{
	return traced_str(&lifter->passage->text);
}

static void put(struct lifter *lifter, struct str text, size_t origin)
{
	traced_add(&lifter->passage->text, text, origin);
}

/* Copies up to `end`, with single spaces, and without asterisks left over. */
static void copy_words(struct lifter *lifter, size_t end)
{
	const struct traced *from = &lifter->document->text;
	struct traced *out = &lifter->passage->text;
	struct str text = str_slice(lifter->text, 0, end);

	for (size_t at = lifter->copied; at < end;) {
		size_t start = at;
		char last = str_at(traced_str(out), out->len - 1);

		for (char c; at < end; last = c, at++) {
			c = from->ptr[at];
			if ((unsigned char)c < ' ' || c == '*' ||
			    (c == ' ' && (unsigned char)last <= ' '))
				break;
		}
		traced_copy(out, from, (struct span){start, at}, 0);
		if (at == end)
			break;
		if (from->ptr[at] == '*') {
			struct span stars = {at, phrase_skip(text, at, "*")};

			if (span_length(stars) == 1 ||
			    from->origin[at] & ORIGIN_CODE)
				traced_copy(out, from, stars, 0);
			at = stars.end;
		} else if (from->ptr[at++] == CELL &&
			   (unsigned char)last > ' ') {
			put(lifter, STR(" "), traced_offset(from, at - 1));
		}
	}
	lifter->copied = MAX(lifter->copied, end);
}

/* "Lee (2024)", or a raised digit that turned out to be no marker. */
static bool is_part_of_text(const struct token *token)
{
	return token->tentative && span_is_empty(token->labels);
}

static struct run run_at(const struct lifter *lifter, size_t mark)
{
	struct str text = lifter->text;
	struct run run = {{mark, mark}};
	size_t before = lifter->copied +
			works_skip_pointers_back(str_from(text, lifter->copied),
						 mark - lifter->copied);
	bool opened = before > lifter->copied &&
		      phrase_any_before(text, before, "([【");

	for (size_t at = mark; str_at(text, at) == MARK;) {
		const struct token *token =
			document_token(lifter->document, at);
		bool worded = token->kind == TOKEN_IDENTIFIER ||
			      is_part_of_text(token) ||
			      (token->kind == TOKEN_LINK && !token->badge);

		if (at > mark && !opened && worded != run.worded)
			break;
		run.worded |= worded;
		run.has_url |= token->kind == TOKEN_URL;
		run.marks.end = phrase_skip(text, at + 1, "\2");
		at = phrase_skip(text, run.marks.end, " ,;*\2，；、");
		if (opened)
			at = works_skip_pointers(text, at);
		else if (!worded && str_starts(str_from(text, at), "and \1"))
			at += strlen("and ");
	}
	run.whole = run.marks;

	size_t after = phrase_skip(text, run.marks.end, " ,;.*");
	size_t closer = phrase_any_at(text, after, ")]】");

	if (opened && (after == text.len || closer)) {
		run.enclosed = true;
		run.whole = (struct span){
			before - phrase_any_before(text, before, "([【"),
			after + closer};
	} else if (before < mark &&
		   phrase_any_before(text, phrase_skip_back(text, mark, " *"),
				     ":：") &&
		   (before == lifter->start ||
		    sentence_is_closed(
			    str_slice(text, lifter->start, before)))) {
		/* "It floats. Source: [NASA](URL)." */
		run.enclosed = true;
		run.whole.start = before;
		run.whole.end += phrase_any_at(text, run.whole.end, ".。");
	}
	return run;
}

/* Whether the sentence would lose a subject or an object with these links. */
static bool is_grammar(const struct lifter *lifter, const struct run *run)
{
	struct str before = str_trim(written(lifter));
	size_t next = phrase_skip(lifter->text, run->marks.end, " ");
	struct str after = str_from(lifter->text, next);
	struct str word = phrase_word_before(before, before.len);
	const struct token *token =
		document_token(lifter->document, run->marks.start);
	struct str words = document_string(lifter->document, token->words);
	bool ends_clause = !after.len || phrase_any_at(after, 0, ".)\1。");

	if (!run->enclosed && is_part_of_text(token))
		return true;
	if (run->enclosed || (!run->worded && !run->has_url))
		return false;
	if (!run->worded)
		return wordlist_has(address_prepositions, word) ||
		       (!before.len && ascii_is_lower(str_at(after, 0)));
	if (!before.len)
		return true;
	if (sentence_is_closed(before))
		return !ends_clause && !sentence_opens(after);
	if (str_at(after, 0) == ')' && strchr(",;", before.ptr[before.len - 1]))
		return false;
	return !ends_clause || phrase_is_function_word(word) ||
	       phrase_any_before(before, before.len, ",:\"(-：") ||
	       !phrase_has_words(
		       str_from(before, before.len - MIN(before.len, 80)),
		       MIN_CLAUSE_WORDS) ||
	       (token->kind == TOKEN_LINK && ascii_is_lower(str_at(words, 0)) &&
		phrase_find(words, 0, ".") == words.len);
}

static void keep_run(struct lifter *lifter, const struct run *run)
{
	struct span rest = run->marks;
	const struct token *token;

	while ((token = document_next_token(lifter->document, &rest))) {
		copy_words(lifter, rest.start - 1);
		put(lifter, document_string(lifter->document, token->words),
		    token->source.start);
		lifter->copied = rest.start;
		vec_push(&lifter->passage->sites,
			 (struct site){token, written(lifter).len});
	}
}

/*
 * Drops "as shown in" and its comma, where the marker was its object. Tells
 * whether that opened a sentence, which then starts after the next comma.
 */
static bool drop_attribution(struct lifter *lifter, char next)
{
	struct str text = written(lifter);
	size_t start = text.len - wordlist_suffix(attributions, text);
	size_t lead = phrase_skip_back(text, start, " \n");

	if (start == text.len || !strchr(",.;)", next))
		return false;
	if (next == ',' &&
	    (!lead || sentence_is_closed(str_slice(text, 0, lead)))) {
		lifter->passage->text.len = start;
		return true;
	}
	if (phrase_any_before(text, lead, ",;"))
		lifter->passage->text.len = lead - 1;
	return false;
}

static void add_sites(struct lifter *lifter, const struct run *run, size_t at)
{
	struct span rest = run->marks;

	for (const struct token *token;
	     (token = document_next_token(lifter->document, &rest));)
		vec_push(&lifter->passage->sites, (struct site){token, at});
}

/* Goes on from `next` as from the start of a sentence. */
static void restart_sentence(struct lifter *lifter, size_t next)
{
	struct str word = phrase_word_at(lifter->text, next);

	lifter->copied = next;
	if (word.len && phrase_skip(word, 0, LOWER_CASE) == word.len) {
		put(lifter,
		    (struct str){(char[]){(char)(word.ptr[0] - 'a' + 'A')}, 1},
		    traced_offset(&lifter->document->text, next));
		lifter->copied++;
	}
}

/* A marker after a full stop says more surely than any rule that it is one. */
static bool ends_sentence(const struct lifter *lifter, const struct run *run,
			  struct str after)
{
	struct str before = written(lifter);
	struct str word =
		phrase_word_before(before, before.len - (before.len > 0));
	bool lower = utf8proc_islower(utf8_at(after, 0));

	if (!before.len || strchr(",;:.)\"'(\1", after.ptr[0]))
		return false;
	if (!sentence_is_closed(before))
		return !run->enclosed &&
		       phrase_word_before(before, before.len).len &&
		       (sentence_opens(after) ||
			(run->has_url && phrase_is_capitalised(after)));
	if (lower || ascii_is_digit(after.ptr[0]))
		return before.ptr[before.len - 1] == '.' && word.len > 3;
	return phrase_word_at(after, 0).len && !str_is(word, "g");
}

/* Puts back what the two sides of a dropped run need between them. */
static void close_gap(struct lifter *lifter, const struct run *run, bool spaced)
{
	struct str before = written(lifter),
		   after = str_from(lifter->text, lifter->copied);
	int32_t left = utf8_before(before, before.len),
		right = utf8_at(after, 0);
	size_t origin = document_token(lifter->document, run->marks.start)
				->source.start;
	bool word_follows = phrase_word_at(after, 0).len > 0;

	if (!before.len || !after.len || left == '\n')
		return;
	if (ends_sentence(lifter, run, after))
		put(lifter, STR("\n"), origin);
	else if (!strchr(",;:.)?!", after.ptr[0]) && left != '(' &&
		 !(script_is_unspaced(right) &&
		   (script_is_unspaced(left) || !word_follows)) &&
		 (spaced || (word_follows && left < 0x80 && right < 0x80)))
		put(lifter, STR(" "), origin);
}

static void drop_run(struct lifter *lifter, const struct run *run)
{
	size_t next = phrase_skip(lifter->text, run->whole.end, " ");
	char following = str_at(lifter->text, next);
	struct traced *out = &lifter->passage->text;
	bool spaced = str_ends(written(lifter), " ") || next > run->whole.end;

	out->len = phrase_skip_back(traced_str(out), out->len, " ");
	if (!run->enclosed && drop_attribution(lifter, following)) {
		add_sites(lifter, run, written(lifter).len + 1);
		restart_sentence(lifter,
				 phrase_skip(lifter->text, next + 1, " "));
		return;
	}
	if (strchr(".)]", following))
		out->len =
			phrase_skip_back(traced_str(out), out->len,
					 following == ')' ? ",;: " : ",; —–-");
	/* No doubled full stop, and no "(; see also" where a marker led. */
	if ((following == '.' && str_ends(written(lifter), ".")) ||
	    ((following == ',' || following == ';') &&
	     str_ends(written(lifter), "(")))
		next = phrase_skip(lifter->text, next + 1, " ");
	add_sites(lifter, run, written(lifter).len);
	lifter->copied = next;
	close_gap(lifter, run, spaced);
}

void passage_read(struct passage *passage, const struct document *document,
		  struct span part)
{
	struct lifter lifter = {
		passage, document,
		str_slice(traced_str(&document->text), 0, part.end), part.start,
		part.start};

	passage->text.len = passage->sites.len = 0;
	for (struct span rest = part; document_next_token(document, &rest);
	     rest.start = lifter.copied) {
		struct run run = run_at(&lifter, rest.start - 1);

		copy_words(&lifter, run.whole.start);
		if (is_grammar(&lifter, &run))
			keep_run(&lifter, &run);
		else
			drop_run(&lifter, &run);
	}
	copy_words(&lifter, part.end);
	passage_split(passage);
}

void passage_release(struct passage *passage)
{
	traced_release(&passage->text);
	vec_release(&passage->sites);
	vec_release(&passage->sentences);
}
