#include "markdown/works.h"

#include "markdown/phrase.h"
#include "text/sentences.h"
#include "text/wordlist.h"

#define MAX_LIST_TITLE_BYTES 80
#define MAX_WORK_BYTES 500
#define MIN_TITLE_WORDS 3

/* A list's title has one of these, and otherwise only qualifiers. */
static const char list_nouns[] =
	"|sources|source|references|reference|refs|citations|citation|cited"
	"|bibliography|footnotes|endnotes|reading|readings|consulted|quellen"
	"|literaturverzeichnis|quellenangaben|referenzen|références|"
	"bibliographie"
	"|referencias|fuentes|bibliografía|citadas|referências|fontes|"
	"bibliografia"
	"|fonti|riferimenti|bronnen|Источники|источники|Литература|참고|"
	"참고문헌|출처|";
static const char list_qualifiers[] =
	"|key|main|major|primary|selected|select|full|complete|all|additional"
	"|further|recommended|representative|supporting|example|works|work|list"
	"|of|and|used|notes|links|urls|url|s|literature|web|online|appendix"
	"|obras|citées|자료|문헌|";

/* In Chinese and Japanese, it starts with one of these and is little more. */
static const char *const list_phrases[] = {
	"参考文献", "參考文獻", "参考资料", "參考資料",	  "参考内容",
	"参考来源", "參考來源", "参考链接", "引用的著作", "引用文献",
	"引用文獻", "引用来源", "关键引",   "主要参考",	  "主要来源",
	"资料来源", "資料來源", "信息来源", "文献来源",	  "来源",
	"來源",	    "引用",	"参考",	    "出处",	  "出典",
	NULL,
};

static const char pointers[] =
	"|see|also|source|sources|ref|refs|reference|references|citation"
	"|citations|cf|e|g|eg|via|and|from|per|link|url|available|at|data"
	"|来|來|源|数|据|资|料|参|考|见|引|用|如|和|";

/* Words in lower case that a title's surroundings may have. */
static const char bibliographic[] =
	"|et|al|van|von|de|der|pp|vol|no|eds|preprint|available|online|review"
	"|paper|accessed|retrieved|";

static bool is_list_phrase(struct str text)
{
	for (const char *const *phrase = list_phrases; *phrase; phrase++) {
		size_t at = str_find(text, str_of(*phrase));
		size_t length = strlen(*phrase);

		/* "七、参考文献列表" but not "来源分析". */
		if (at != NOT_FOUND &&
		    (!at || !phrase_word_before(text, at).len) &&
		    phrase_count_words(str_slice(text, 0, at), 2) < 2)
			return phrase_count_words(str_from(text, at + length),
						  2) <
			       (length > strlen("来源") ? 2 : 1);
	}
	return false;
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
		if (wordlist_has(words, word))
			return true;
	header = str_slice(header, 0, MAX_LIST_TITLE_BYTES);
	for (const char *const *phrase = list_phrases; *phrase; phrase++)
		if (str_find(header, str_of(*phrase)) != NOT_FOUND)
			return true;
	return false;
}

bool works_is_pointer(struct str word)
{
	return wordlist_has(pointers, word);
}

bool works_only_cites(struct str text)
{
	struct str rest = text;

	if (!text.len || !memchr(text.ptr, MARK, text.len))
		return false;
	for (struct str word; (word = phrase_next_word(&rest)).len;)
		if (!works_is_pointer(word))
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
	int32_t lead =
		utf8_before(before, phrase_skip_back(before, before.len, " "));

	if (token->kind == TOKEN_MARKER || token->kind == TOKEN_AUTHOR)
		return;
	survey->addressed = true;
	survey->identified |= token->kind == TOKEN_IDENTIFIER;
	survey->set_off |= lead == ':' || lead == '-' || lead == U'–' ||
			   lead == U'—' || lead == U'：';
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
		struct str rest = str_from(text, at);
		bool emphasised = document->text.origin[at] & ORIGIN_EMPHASIS;

		if (text.ptr[at] == MARK)
			survey_token(document, part, at, depth, &survey);
		depth += text.ptr[at] == '(';
		depth -= text.ptr[at] == ')' && depth;
		quoting ^= text.ptr[at] == '"' || str_starts(rest, "《") ||
			   str_starts(rest, "》");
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
	if (part.end - part.start > MAX_WORK_BYTES)
		return false;

	struct survey survey = survey_of(document, part);

	return !survey.plain && (has_title(&survey) || survey.dated);
}

bool works_names_one(const struct document *document, struct span part)
{
	struct span rest = part;
	const struct token *token = document_next_token(document, &rest);

	if (!token || token->kind == TOKEN_MARKER ||
	    part.end - part.start > MAX_WORK_BYTES)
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
	int32_t next = utf8_at(text, end);
	struct span name = {line.start, rest.start + end};

	if ((next != '.' && next != ':' && next != U'—' && next != U'–' &&
	     next != '-') ||
	    !works_names_one(document, name))
		return (struct span){0};
	name.end += next < 0x80 ? 1 : strlen("—");
	return name;
}
