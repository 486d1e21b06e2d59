#include "text/language.h"

#include "core/utf8.h"
#include "text/wordlist.h"
#include "text/words.h"

#define SAMPLE_CHARACTERS 2000

/* `letters` is about how many Latin letters one character is worth. */
static const struct {
	const char *name;
	int32_t first, last;
	size_t letters;
} scripts[] = {
	{"Japanese", 0x3040, 0x30ff, 30},
	{"Chinese", 0x3400, 0x9fff, 4},
	{"Korean", 0xac00, 0xd7af, 4},
	{"Greek", 0x370, 0x3ff, 1},
	{"a language in Cyrillic", 0x400, 0x52f, 1},
	{"Hebrew", 0x590, 0x5ff, 1},
	{"a language in Arabic script", 0x600, 0x6ff, 1},
	{"a language of South Asia", 0x900, 0xdff, 1},
	{"Thai", 0xe00, 0xe7f, 1},
};

/* Only words that are no common word or name in English. */
static const struct {
	const char *name, *words;
} languages[] = {
	{LANGUAGE_ENGLISH,
	 "|the|of|and|to|is|are|was|were|that|with|for|by|from|it|has|have|"
	 "this|which|on|at|be|can|its|"},
	{"German", "|der|die|das|und|ist|von|zu|den|mit|im|des|ein|eine|auf|"
		   "dem|nicht|für|sich|wurde|sind|als|auch|wird|bei|um|"},
	{"French", "|le|la|les|de|des|du|et|est|un|une|dans|pour|que|qui|sur|"
		   "au|en|par|avec|sont|à|été|"},
	{"Spanish", "|el|la|los|las|de|del|y|es|un|una|en|que|por|para|se|su|"
		    "más|fue|como|"},
	{"Portuguese", "|os|de|da|dos|das|é|um|uma|em|que|por|para|com|não|"
		       "foi|na|são|ao|"},
	{"Italian", "|il|la|le|gli|di|del|della|è|un|una|che|nel|sono|più|dei|"
		    "alla|ha|"},
	{"Dutch", "|de|het|een|van|en|dat|op|voor|zijn|niet|werd|aan|ook|"},
	{"a Nordic language", "|och|og|att|är|er|som|på|av|af|för|til|ikke|"
			      "inte|det|en|"},
	{"a Slavic language", "|się|nie|jest|że|na|oraz|przez|je|se|od|ve|za|"
			      "dla|w|z|"},
	{"Turkish", "|ve|bir|bu|için|ile|olarak|daha|olan|"},
	{"Indonesian", "|yang|dan|di|dengan|untuk|dari|ini|adalah|pada|"},
	{"Vietnamese", "|của|và|là|có|được|trong|các|những|một|"},
};

static const char *by_script(struct str text)
{
	size_t weights[COUNT(scripts)] = {0};
	size_t most = 0;
	const char *name = NULL;

	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);

		most += ascii_is_alpha(c);
		for (size_t i = 0; c >= 0x370 && i < COUNT(scripts); i++)
			if (c >= scripts[i].first && c <= scripts[i].last)
				weights[i] += scripts[i].letters;
	}
	for (size_t i = 0; i < COUNT(scripts); i++) {
		if (weights[i] > most) {
			most = weights[i];
			name = scripts[i].name;
		}
	}
	return name;
}

static const char *by_words(struct str text)
{
	size_t hits[COUNT(languages)] = {0};
	struct words words = {0};
	size_t best = 0;

	words_split(text, 0, &words);
	for (size_t w = 0; w < words.len; w++) {
		const struct word *word = &words.at[w];

		/* A capital inside a sentence is a name's: "Los Angeles". */
		if (word->length > 7 || (w && word->flags & WORD_CAPITAL))
			continue;
		for (size_t i = 0; i < COUNT(languages); i++)
			hits[i] += wordlist_has(languages[i].words,
						word_text(text, word));
	}
	for (size_t i = 1; i < COUNT(languages); i++)
		if (hits[i] > hits[best] && hits[i] >= 2 &&
		    hits[i] * 12 >= words.len)
			best = i;
	vec_release(&words);
	return hits[best] ? languages[best].name : NULL;
}

const char *language_of(struct str text)
{
	struct str sample = utf8_head(text, SAMPLE_CHARACTERS);
	const char *name = by_script(sample);

	return name ? name : by_words(sample);
}
