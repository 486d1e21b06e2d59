/* The words that only name a source: badges and notes. */
#include "markdown/stages.h"

#include "markdown/works.h"
#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MAX_NOTE_BYTES 120
#define MAX_CHINESE_NOTE 12
/* A report cites by badges if one in so many of its links stands as one. */
#define BADGE_SHARE 4

/* Link texts that only say that there is a link. */
static const char empty_words[] =
	"|source|sources|link|ref|reference|citation|pdf|url|来源|链接|";

/* A link with words, and the text on both sides of it. */
struct link_site {
	struct token *token;
	struct str before, after;
};

/* "reuters" or "reuters.com", for a page at www.reuters.com. */
static bool names_host(struct str words, struct str url)
{
	struct str host =
		str_slice(url, 0, phrase_find(url, strlen("https://"), "/"));
	size_t at = str_find(host, words);

	return at != NOT_FOUND && phrase_any_before(host, at, "/.") &&
	       !ascii_is_alnum(str_at(host, at + words.len));
}

static bool is_badge_anywhere(struct str words, struct str before)
{
	size_t count = phrase_skip_back(words, words.len, "0123456789");
	bool glued = ascii_is_alnum(str_at(before, before.len - 1)) ||
		     phrase_any_before(before, before.len, ".%");

	/* "Reuters +2" counts the sources that it stands for. */
	return wordlist_has(empty_words, words) ||
	       (count < words.len && str_at(words, count - 1) == '+') ||
	       (str_starts(words, "(") && str_ends(words, ")")) ||
	       (glued && ascii_is_alnum(str_at(words, 0)) &&
		phrase_find(words, 0, " ") == words.len);
}

/* As the subject of a new sentence does not. */
static bool stands_as_badge(const struct link_site *site)
{
	int32_t next = utf8_at(site->after, 0);

	/* In Chinese, only a badge has a space after it. */
	return sentence_is_closed(site->before) &&
	       (!next || next == MARK || ascii_is_upper(next) ||
		ascii_is_digit(next) ||
		(script_is_unspaced(next) && site->after.ptr[-1] == ' '));
}

static bool is_badge(const struct document *document,
		     const struct link_site *site, bool uses_badges)
{
	struct str words = document_string(document, site->token->words);
	struct str before = phrase_trim(site->before, "", " ");

	if (is_badge_anywhere(words, site->before))
		return true;
	if (sentence_is_closed(before))
		return uses_badges && !ascii_is_lower(str_at(site->after, 0)) &&
		       !phrase_any_at(site->after, 0, "',:(");
	if (!before.len ||
	    phrase_any_before(before, before.len, ":：(\"\t\3") ||
	    phrase_is_function_word(phrase_word_before(before, before.len)))
		return false;
	return uses_badges ||
	       ((!site->after.len || phrase_any_at(site->after, 0, ".\1")) &&
		names_host(words, document_string(document, site->token->url)));
}

static void find_badges(struct document *document)
{
	VEC(struct link_site) sites = {0};
	size_t standing = 0;

	for (size_t i = 0; i < document->lines.len; i++) {
		const struct line *line = &document->lines.at[i];
		struct span rest = line->text, before = rest;

		while (!line->lists_sources &&
		       document_next_token(document, &rest)) {
			before.end = rest.start - 1;

			size_t index =
				traced_offset(&document->text, before.end);
			struct str after = document_text(document, rest);
			struct link_site site = {
				&document->tokens.at[index],
				document_text(document, before),
				phrase_trim(after, " ", "")};

			if (site.token->kind != TOKEN_LINK)
				continue;
			standing += stands_as_badge(&site);
			vec_push(&sites, site);
		}
	}

	bool uses_badges = standing * BADGE_SHARE >= sites.len;

	for (size_t i = 0; i < sites.len; i++) {
		struct link_site *site = &sites.at[i];
		const char *mark = site->before.ptr + site->before.len;
		bool follows_one = i && site[-1].token->badge &&
				   site[-1].after.ptr == mark;

		site->token->badge |=
			follows_one || is_badge(document, site, uses_badges);
	}
	vec_release(&sites);
}

/* Names, titles and dates, with hardly a word that could state something. */
static bool only_names(struct str text)
{
	size_t plain = 0, chinese = 0;

	for (struct str word; (word = phrase_next_word(&text)).len;) {
		plain += ascii_is_lower(word.ptr[0]) &&
			 !phrase_is_function_word(word);
		chinese += script_is_unspaced(utf8_at(word, 0));
	}
	return plain <= 1 && chinese <= MAX_CHINESE_NOTE;
}

/* What follows the colon of "Source:" at `colon`, if that opens a note. */
static struct span note_at(const struct document *document,
			   const struct line *line, size_t colon)
{
	struct str text = document_text(document, line->text);
	size_t start = works_skip_pointers_back(text, colon);
	size_t from = colon + phrase_any_at(text, colon, ":：");
	struct str rest = utf8_head(str_from(text, from), MAX_NOTE_BYTES);
	bool enclosed = phrase_any_before(text, start, "([【");
	size_t end = enclosed ? phrase_find(rest, 0, ")]】")
			      : MIN(phrase_find(rest, 0, "\t\3"),
				    sentence_length(rest));
	struct span note = {line->text.start + from,
			    line->text.start + from + end};
	const struct token *token = document_first_token(document, note);

	/* In a list, "Data source: PubMed [3]" is an item like the others. */
	if (!token || (end == rest.len && from + end < text.len) ||
	    !only_names(str_slice(rest, 0, end)) ||
	    (start ? !enclosed && !sentence_is_closed(str_slice(text, 0, start))
		   : line->opens_item && token->kind == TOKEN_MARKER))
		return (struct span){0};
	return note;
}

static void blank_notes(struct document *document, const struct line *line)
{
	struct str text = document_text(document, line->text);

	for (size_t at = 0; (at = phrase_find(text, at, ":：")) < text.len;
	     at++) {
		if (!works_ends_in_source(str_slice(text, 0, at)))
			continue;

		struct span note = note_at(document, line, at);

		for (size_t i = note.start; i < note.end; i++)
			if (document->text.ptr[i] != MARK)
				document->text.ptr[i] = ' ';
	}
}

void captions_find(struct document *document)
{
	find_badges(document);
	for (const struct line *line = document->lines.at;
	     line->kind != LINE_END; line++)
		if (!line->lists_sources &&
		    document_first_token(document, line->text))
			blank_notes(document, line);
}
