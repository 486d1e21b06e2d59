#include "markdown/works.h"

#include "text/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MAX_LIST_TITLE_BYTES 80
#define MAX_WORK_BYTES 500
#define MIN_TITLE_WORDS 3
#define MAX_POINTER_WORDS 4

/* A list's title has one of these, and otherwise only qualifiers. */
static const char list_nouns[] =
	"|sources|source|references|reference|refs|citations|citation|cited"
	"|bibliography|footnotes|endnotes|reading|readings|consulted|quellen"
	"|literaturverzeichnis|quellenangaben|referenzen|références|bronnen"
	"|bibliographie|referencias|fuentes|bibliografía|citadas|referências"
	"|fontes|bibliografia|fonti|riferimenti|Источники|источники|Литература"
	"|참고|참고문헌|출처|";
static const char list_qualifiers[] =
	"|key|main|major|primary|selected|select|full|complete|all|additional"
	"|further|recommended|representative|supporting|example|works|work|list"
	"|of|and|used|notes|links|urls|url|s|literature|web|online|appendix"
	"|information|resources|materials|documents|related|relevant|useful"
	"|obras|citées|자료|문헌|";

/* In Chinese and Japanese, it starts with one of these and is little more. */
static const char list_phrases[] =
	"|参考文献|參考文獻|参考资料|參考資料|参考内容|参考来源|參考來源"
	"|参考链接|引用的著作|引用文献|引用文獻|引用来源|关键引|主要参考"
	"|主要来源|资料来源|資料來源|信息来源|文献来源|来源|來源|引用|参考"
	"|出处|出典|";

static const char pointers[] =
	"|see|also|source|sources|ref|refs|reference|references|citation"
	"|citations|cf|e|g|eg|via|and|from|per|link|url|available|at|data"
	"|according|to|来|來|源|数|据|资|料|参|考|见|引|用|如|和|出|处|";

/* Words in lower case that a title's surroundings may have. */
static const char bibliographic[] =
	"|et|al|van|von|de|der|pp|vol|no|eds|preprint|available|online|review"
	"|paper|accessed|retrieved|";

/* "七、参考文献列表" but not "来源分析". */
static bool is_list_phrase(struct str text)
{
	struct str rest = text, word = phrase_next_word(&rest);

	/* It may be numbered. */
	if (!phrase_word_at(rest, 0).len)
		word = phrase_next_word(&rest);
	rest = str_from(text, span_of(text, word).start);

	size_t length = wordlist_prefix(list_phrases, rest);

	return length && phrase_count_words(str_from(rest, length), 2) <
				 (length > strlen("来源") ? 2 : 1);
}

bool works_is_list_title(struct str text)
{
	bool named = false;

	if (!text.len || text.len > MAX_LIST_TITLE_BYTES ||
	    memchr(text.ptr, MARK, text.len))
		return false;
	text = str_slice(text, 0, phrase_find(text, 1, "("));

	struct str rest = text;

	for (struct str word; (word = phrase_next_word(&rest)).len;) {
		if (script_is_unspaced(utf8_at(word, 0)))
			return is_list_phrase(text);
		if (wordlist_has(list_nouns, word))
			named = true;
		else if (!wordlist_has(list_qualifiers, word) &&
			 (named ||
			  (word.len > 1 &&
			   phrase_skip(word, 0, "0123456789IVX") < word.len)))
			return false;
	}
	return named;
}

bool works_is_source_column(struct str header)
{
	static const char words[] = "|source|sources|reference|references|ref|"
				    "refs|citation|citations|snippet|snippets|";
	struct str rest = str_slice(header, 0, MAX_LIST_TITLE_BYTES);

	for (struct str word; (word = phrase_next_word(&rest)).len;)
		if (wordlist_has(words, word) ||
		    wordlist_prefix(
			    list_phrases,
			    (struct str){word.ptr, word.len + rest.len}))
			return true;
	return false;
}

bool works_ends_in_source(struct str text)
{
	return wordlist_suffix("|source|sources|来源|來源|出处|", text);
}

bool works_is_numbered_note(struct str text)
{
	size_t start = phrase_skip_back(text, text.len, "0123456789,; ");
	size_t colon = phrase_any_before(text, start, ":：");

	return colon && start < text.len &&
	       works_ends_in_source(str_slice(text, 0, start - colon));
}

size_t works_skip_pointers(struct str text, size_t at)
{
	for (size_t count = 0; count < MAX_POINTER_WORDS; count++) {
		struct str word = phrase_word_at(text, at);

		if (!wordlist_has(pointers, word))
			break;
		at = phrase_skip(text, at + word.len, " :.,");
	}
	return at;
}

size_t works_skip_pointers_back(struct str text, size_t at)
{
	at = phrase_skip_back(text, at, " *");
	for (size_t count = 0; count < MAX_POINTER_WORDS; count++) {
		size_t end = phrase_skip_back(text, at, " :：.,*");
		struct str word = phrase_word_before(text, end);

		if (!wordlist_has(pointers, word))
			break;
		at = phrase_skip_back(text, end - word.len, " *");
	}
	return at;
}

bool works_only_cites(struct str text)
{
	struct str rest = text;

	if (!text.len || !memchr(text.ptr, MARK, text.len))
		return false;
	for (struct str word; (word = phrase_next_word(&rest)).len;)
		if (!wordlist_has(pointers, word))
			return false;
	return true;
}

bool works_is_address(const struct document *document, struct span part)
{
	struct str text = document_text(document, part);
	const struct token *token = document_next_token(document, &part);

	/* In parentheses, a link cites a sentence. */
	return token && token->kind != TOKEN_MARKER &&
	       token->kind != TOKEN_AUTHOR &&
	       !(token->kind == TOKEN_LINK && text.ptr[0] == '(') &&
	       works_only_cites(text);
}

/* What the words of a line are, sorted by how they are set. */
struct survey {
	size_t quoted, emphasised, capitalised, linked;
	size_t plain; /* in lower case and not set apart: a statement's */
	size_t plain_emphasised;
	bool dated, identified, addressed;
	bool set_off; /* the address follows a dash or colon, not the words */
};

static void survey_token(const struct document *document, struct span part,
			 size_t at, size_t depth, struct survey *survey)
{
	const struct token *token = document_token(document, at);
	struct str before =
		document_text(document, (struct span){part.start, at});
	size_t lead = phrase_skip_back(before, before.len, " ");

	if (token->kind == TOKEN_MARKER || token->kind == TOKEN_AUTHOR)
		return;
	survey->addressed = true;
	survey->identified |= token->kind == TOKEN_IDENTIFIER;
	survey->set_off |= phrase_any_before(before, lead, ":：-–—") > 0;
	if (token->kind == TOKEN_LINK && !depth && !survey->plain &&
	    !survey->plain_emphasised)
		survey->linked += phrase_count_words(
			document_string(document, token->words),
			MIN_TITLE_WORDS);
}

static struct survey survey_of(const struct document *document,
			       struct span part)
{
	struct str text = str_slice(traced_str(&document->text), 0, part.end);
	struct survey survey = {0};
	size_t depth = 0;
	bool quoting = false;

	for (size_t at = part.start;
	     at < part.end && survey.plain < MIN_TITLE_WORDS;) {
		struct str word = phrase_word_at(text, at);
		bool emphasised = document->text.origin[at] & ORIGIN_EMPHASIS;

		if (text.ptr[at] == MARK)
			survey_token(document, part, at, depth, &survey);
		depth += text.ptr[at] == '(';
		depth -= text.ptr[at] == ')' && depth;
		quoting ^= phrase_any_at(text, at, "\"《》") > 0;
		at += MAX(word.len, 1);
		if (!word.len || (depth && !phrase_is_year(word)))
			continue;
		if (phrase_is_year(word))
			survey.dated |=
				depth > 0 ||
				(at > part.start + 5 &&
				 str_at(text, at - word.len - 2) == ',');
		else if (quoting)
			survey.quoted++;
		else if (phrase_is_capitalised(word) ||
			 ascii_is_digit(word.ptr[0]))
			*(emphasised ? &survey.emphasised
				     : &survey.capitalised) += 1;
		else if (word.len > 1 && !phrase_is_function_word(word) &&
			 !wordlist_has(bibliographic, word))
			*(emphasised ? &survey.plain_emphasised
				     : &survey.plain) += 1;
	}
	return survey;
}

static bool has_title(const struct survey *survey)
{
	return MAX(survey->quoted,
		   survey->emphasised + survey->plain_emphasised) >=
		       MIN_TITLE_WORDS ||
	       survey->capitalised >= MIN_TITLE_WORDS;
}

bool works_is_title(const struct document *document, struct span part)
{
	if (span_length(part) > MAX_WORK_BYTES)
		return false;

	struct survey survey = survey_of(document, part);

	return !survey.plain && (has_title(&survey) || survey.dated);
}

bool works_names_one(const struct document *document, struct span part)
{
	struct span rest = part;
	const struct token *token = document_next_token(document, &rest);

	if (!token || token->kind == TOKEN_MARKER ||
	    span_length(part) > MAX_WORK_BYTES)
		return false;

	struct survey survey = survey_of(document, part);

	if (!survey.addressed ||
	    survey.plain > (survey.set_off && survey.emphasised &&
					    token->kind == TOKEN_URL
				    ? 2
				    : 0))
		return false;
	if (survey.linked >= MIN_TITLE_WORDS && !survey.plain_emphasised)
		return survey.dated || !survey.emphasised ||
		       rest.start == part.start + 1;
	if (survey.identified)
		return has_title(&survey) || survey.dated;
	if (survey.dated && survey.quoted >= MIN_TITLE_WORDS)
		return true;
	return token->kind == TOKEN_URL && has_title(&survey) &&
	       (survey.set_off || survey.dated);
}

struct span works_leading(const struct document *document, struct span line)
{
	struct span rest = line;

	if (!document_next_token(document, &rest))
		return (struct span){0};
	if (works_names_one(document, line))
		return line;

	struct str text = document_text(document, rest);
	size_t end = phrase_skip(text, 0, ")\"\1 ,");
	size_t stop = phrase_any_at(text, end, ".:—–-");

	if (!stop ||
	    !works_names_one(document,
			     (struct span){line.start, rest.start + end}))
		return (struct span){0};
	return (struct span){line.start, rest.start + end + stop};
}
