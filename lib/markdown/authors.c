/* Author-year markers. */
#include "markdown/stages.h"

#include "markdown/works.h"
#include "text/phrase.h"
#include "text/wordlist.h"

#define MAX_AUTHOR_WORDS 10
#define MAX_LOCATOR_BYTES 20
#define MAX_NAME_BYTES 300
#define AMBIGUOUS (NOT_FOUND - 1)

/* Words in lower case that a list of authors may have. */
static const char particles[] =
	"|et|al|and|van|von|de|der|den|del|la|le|of|for|s|";

static struct str key_of(struct sources *sources, struct str name,
			 struct str year)
{
	sources->key.len = 0;
	for (size_t i = 0; i < name.len; i++)
		buf_putc(&sources->key, ascii_lower(name.ptr[i]));
	buf_add(&sources->key, year);
	return buf_str(&sources->key);
}

/* The key leads to the first with a URL, or nowhere if two URLs differ. */
static void index_name(struct document *document, struct str name,
		       struct str year, size_t number)
{
	struct sources *sources = &document->sources;
	struct span url = sources->all.at[number].url;
	size_t *known = map_slot(&sources->by_author,
				 key_of(sources, name, year), number);

	if (*known == AMBIGUOUS || span_is_empty(url))
		return;
	if (span_is_empty(sources->all.at[*known].url))
		*known = number;
	else if (!sources_agree(document, sources->all.at[*known].url, url))
		*known = AMBIGUOUS;
}

/* An entry goes by its first name: "Lee, A.", "A. Lee" or "Ann Lee". */
static void index_entry(struct document *document, size_t number)
{
	struct str entry = document_string(
		document, document->sources.all.at[number].text);
	struct str year = phrase_year_in(entry), first = {0}, last = {0};

	if (!year.len)
		return;

	size_t date = span_of(entry, year).start, words = 0;
	struct str rest =
		str_slice(entry, 0, MIN(date, phrase_find(entry, 0, ",(&\":")));

	for (struct str word; (word = phrase_next_word(&rest)).len &&
			      !wordlist_has("|et|and|", word);
	     words++) {
		if (word.len < 2 || !phrase_is_capitalised(word) ||
		    phrase_is_function_word(word))
			continue;
		first = first.len ? first : word;
		last = word;
	}
	/* "Best Drones of 2025" is a title, with neither author nor date. */
	size_t lead = phrase_skip_back(entry, date, " ");

	if (!first.len || words > 5 ||
	    phrase_is_function_word(phrase_word_before(entry, lead)))
		return;
	index_name(document, first, year, number);
	if (words <= 3)
		index_name(document, last, year, number);
}

/* In a literature review, the line that names a work is its entry. */
static void add_named_work(struct document *document, const struct line *line)
{
	struct span part = line->text, rest = part;
	const struct token *token = document_next_token(document, &rest);

	part.end = MIN(part.end, rest.start + 1);
	if (line->lists_sources || !token || !works_names_one(document, part))
		return;
	if (line > document->lines.at && line[-1].kind == LINE_HEADING &&
	    span_length(line[-1].text) < MAX_NAME_BYTES && !line->opens_item &&
	    phrase_year_in(document_text(document, line[-1].text)).len)
		part.start = line[-1].text.start;

	struct span text =
		document_keep(document, document_read(document, part));

	vec_push(&document->sources.all, (struct source){token->url, text});
}

/* Walks back over the names before `year`. Returns the start of the match. */
static size_t find_author(struct sources *sources, struct str text,
			  struct str year, size_t *number)
{
	size_t at = (size_t)(year.ptr - text.ptr), match = NOT_FOUND;

	at -= str_at(text, at - 1) == '(';
	for (size_t count = 0; count < MAX_AUTHOR_WORDS; count++) {
		size_t end = phrase_skip_back(text, at, " ,.&-'，等");
		struct str word = phrase_word_before(text, end);

		if (!phrase_is_capitalised(word) &&
		    !wordlist_has(particles, word))
			break;
		at = end - word.len;

		size_t found = map_find(&sources->by_author,
					key_of(sources, word, year));

		if (found != NOT_FOUND && phrase_is_capitalised(word)) {
			match = at;
			*number = found;
		}
	}
	return match;
}

static bool is_parenthesised(struct str text, size_t at)
{
	for (size_t i = at; i && at - i < MAX_NAME_BYTES; i--)
		if (phrase_any_before(text, i, "()[]"))
			return phrase_any_before(text, i, "([");
	return false;
}

static void mark_year(struct document *document, struct span line, size_t at)
{
	struct str text = document_text(document, line),
		   year = phrase_word_at(text, at);
	size_t number = 0, end = at + year.len;

	if (!phrase_is_year(year) || !is_parenthesised(text, at))
		return;

	size_t start = find_author(&document->sources, text, year, &number);

	if (start == NOT_FOUND)
		return;

	struct token token = {TOKEN_AUTHOR,
			      .tentative = text.ptr[at - 1] == '('};
	struct str rest = str_slice(text, end, end + MAX_LOCATOR_BYTES);
	size_t close = phrase_find(rest, 0, ";)");

	if (number != AMBIGUOUS)
		token.url = document->sources.all.at[number].url;
	if (token.tentative || str_starts(rest, ", p"))
		end += close < rest.len ? close : 0;
	end += token.tentative && str_at(text, end) == ')';
	document_mark(document,
		      (struct span){line.start + start, line.start + end},
		      token);
}

void authors_mark(struct document *document)
{
	const struct sources *sources = &document->sources;

	for (size_t i = 0; i < document->lines.len; i++)
		add_named_work(document, &document->lines.at[i]);
	for (size_t i = 0; i < sources->all.len; i++)
		index_entry(document, i);
	for (size_t i = 0;
	     i < document->lines.len && sources->by_author.values.len; i++) {
		const struct line *line = &document->lines.at[i];
		struct str text = document_text(document, line->text);

		if (line->lists_sources || line->kind == LINE_HEADING)
			continue;
		for (size_t at =
			     span_length(works_leading(document, line->text));
		     (at = phrase_find(text, at, "12")) < text.len; at++)
			if (!ascii_is_alnum(str_at(text, at - 1)))
				mark_year(document, line->text, at);
	}
}
