#include "text/words.h"

#include <pthread.h>
#include <utf8proc.h>

#include "core/utf8.h"

/* Cutting words short joins "Australia" to "Australian", in any language. */
#define STEM_LETTERS 7
#define MAX_WORD 48

static const char function_words[] =
	"a about above across after again against all along already also "
	"although am among an and another any are around as at be because been "
	"before being below between both but by can could d did do does doing "
	"done down due during each either else etc even ever every for from "
	"further furthermore had has have having he hence her here hers "
	"herself him himself his how however i if in include included includes "
	"including into is it its itself just like ll m many may me might more "
	"moreover most much must my now of off often on once only onto or "
	"other others our out over overall own per rather re s same several "
	"shall she should since so some still such than that the their them "
	"themselves then there therefore these they this those though through "
	"thus to too toward towards under until up upon us various ve very via "
	"was we well were what when where whereas whether which while who whom "
	"whose why will with within would yet you your additionally der die "
	"das und ist von zu den mit im des ein eine auf dem le la les de du et "
	"est un une dans pour que el los las y en del por con il di";

static const char negations[] =
	"no not never none nor neither without cannot nothing nobody t "
	"nicht kein keine pas";

static const char hedges[] =
	"may might could possibly perhaps potentially allegedly reportedly "
	"plans planning intends hopes aims expects expected likely rumoured "
	"rumored myth";

/* Each form takes the key of what precedes it, up to the last comma. */
static const char irregular_forms[] =
	"0 zero,1 one,2 two twice,3 three,4 four,5 five,6 six,7 seven,8 eight,"
	"9 nine,10 ten,11 eleven,12 twelve dozen,13 thirteen,14 fourteen,"
	"15 fifteen,16 sixteen,17 seventeen,18 eighteen,19 nineteen,20 twenty,"
	"30 thirty,40 forty,50 fifty,60 sixty,70 seventy,80 eighty,90 ninety,"
	"first 1st,second 2nd,third 3rd,fourth 4th,fifth 5th,sixth 6th,"
	"seventh 7th,eighth 8th,ninth 9th,tenth 10th,january jan,february feb,"
	"april apr,june jun,july jul,august aug,september sep sept,october oct,"
	"november nov,december dec,become became,begin began begun,"
	"birth born,break broke broken,bring brought,build built,buy bought,"
	"catch caught,child children,choose chose chosen,come came,"
	"death die died dies dead dying,draw drew drawn,drive drove driven,"
	"eat ate eaten,fall fell fallen,feel felt,fight fought,find found,"
	"fly flew flown,foot feet ft,get got,give gave given,go went gone goes,"
	"grow grew grown growth,hold held,keep kept,know knew known,lead led,"
	"leave left,lose lost loss,make made,man men,marry marriage,mean meant,"
	"meet met,mouse mice,pay paid,person people,rise rose risen,run ran,"
	"say said,see saw seen,seek sought,sell sold,send sent,shoot shot,"
	"show shown,sing sang sung,speak spoke spoken,spend spent,stand stood,"
	"take took taken,teach taught,tell told,think thought,use used using,"
	"win won,woman women,write wrote written,large larger,high higher,"
	"low lower,small smaller,long longer,kilometre kilometres kilometer "
	"kilometers km,metre meter meters,colour color colors,centre center "
	"centers,billion bn,million mn";

/* Words that the rules would misread, by the hash of their whole spelling. */
#define KNOWN_BITS 11
static struct known {
	uint64_t spelling, key;
	uint16_t flags;
} known[1 << KNOWN_BITS];

static uint64_t hash_bytes(const char *bytes, size_t length)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < length; i++)
		hash = (hash << 7 | hash >> 57) ^ (unsigned char)bytes[i];
	return hash * UINT64_C(0x9e3779b97f4a7c15) | 1;
}

static struct known *known_slot(uint64_t spelling)
{
	size_t i = spelling >> (64 - KNOWN_BITS);

	while (known[i].spelling && known[i].spelling != spelling)
		i = (i + 1) % COUNT(known);
	return &known[i];
}

static size_t without_inflection(struct str word)
{
	static const struct {
		struct str ending;
		size_t shortest;
	} endings[] = {
		{{"ations", 6}, 10}, {{"ation", 5}, 9}, {{"ating", 5}, 9},
		{{"ated", 4}, 8},    {{"ates", 4}, 8},	{{"ate", 3}, 7},
		{{"ions", 4}, 8},    {{"ion", 3}, 7},	{{"ings", 4}, 7},
		{{"ing", 3}, 6},     {{"ies", 3}, 6},	{{"ied", 3}, 6},
		{{"ed", 2}, 5},	     {{"es", 2}, 5},	{{"ly", 2}, 6},
		{{"s", 1}, 4},	     {{"e", 1}, 4},	{{"y", 1}, 4},
	};
	char last = word.ptr[word.len - 1];

	for (size_t i = 0; i < COUNT(endings); i++) {
		struct str ending = endings[i].ending;

		if (ending.ptr[ending.len - 1] == last &&
		    word.len >= endings[i].shortest &&
		    str_equal(str_from(word, word.len - ending.len), ending)) {
			word.len -= ending.len;
			break;
		}
	}
	/* "Planned" is "plan", so "class" must be "clas" as "classes" is. */
	while (word.len > 3 && word.ptr[word.len - 1] == word.ptr[word.len - 2])
		word.len--;
	return word.len;
}

static uint64_t stem_key(struct str folded, bool has_digit)
{
	if (!has_digit) {
		folded.len = without_inflection(folded);
		folded = utf8_head(folded, STEM_LETTERS);
	}
	return hash_bytes(folded.ptr, folded.len);
}

static void learn(struct str list, uint64_t key, uint16_t flags)
{
	while (list.len) {
		struct str form = str_cut(&list, ' ');
		uint64_t spelling = hash_bytes(form.ptr, form.len);

		*known_slot(spelling) =
			(struct known){spelling, key ? key : spelling, flags};
	}
}

static void learn_known_words(void)
{
	learn(str_of(function_words), 0, WORD_FUNCTION);
	learn(str_of(negations), hash_bytes("not", 3),
	      WORD_FUNCTION | WORD_NEGATION);
	for (struct str rest = str_of(irregular_forms); rest.len;) {
		struct str forms = str_cut(&rest, ',');
		struct str base = str_cut(&forms, ' ');
		bool number = ascii_is_digit(*base.ptr);

		learn(forms, stem_key(base, number), number ? WORD_NUMBER : 0);
	}
	for (struct str rest = str_of(hedges); rest.len;) {
		struct str form = str_cut(&rest, ' ');
		struct known *entry =
			known_slot(hash_bytes(form.ptr, form.len));

		if (!entry->spelling)
			learn(form, stem_key(form, false), 0);
		entry->flags |= WORD_HEDGE;
	}
}

/* A word's spelling in lower case, without accents or thousands' commas. */
struct folding {
	char bytes[MAX_WORD + 4];
	size_t length;
	bool has_digit, has_letter;
	uint16_t flags;
};

static void note_letter(struct folding *word, bool upper)
{
	if (upper)
		word->flags |= word->length ? WORD_ACRONYM : WORD_CAPITAL;
	word->has_letter = true;
}

/* Takes a character beyond ASCII; false where it is not part of a word. */
static bool fold_wide(struct folding *word, int32_t character)
{
	utf8proc_category_t kind = utf8proc_category(character);
	int32_t parts[4];

	if (character == 0xad) /* a soft hyphen */
		return word->length;
	/* "CO₂" is "CO2". */
	if (character >= 0x2080 && character <= 0x2089)
		kind = UTF8PROC_CATEGORY_ND;
	if (kind < UTF8PROC_CATEGORY_LU || kind > UTF8PROC_CATEGORY_ND ||
	    character_is_ideograph(character))
		return false;
	if (kind == UTF8PROC_CATEGORY_ND)
		word->has_digit = true;
	else
		note_letter(word, kind == UTF8PROC_CATEGORY_LU);

	utf8proc_ssize_t count = utf8proc_decompose_char(
		character, parts, COUNT(parts),
		UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
			UTF8PROC_STRIPMARK,
		NULL);

	for (utf8proc_ssize_t i = 0;
	     i < MIN(count, 4) && word->length < MAX_WORD; i++)
		word->length += (size_t)utf8proc_encode_char(
			parts[i], (uint8_t *)word->bytes + word->length);
	return true;
}

/* Folds the word at `at`, and returns where it ends. */
static size_t fold_word(struct str text, size_t at, struct folding *word)
{
	for (size_t limit = MIN(text.len, at + 4 * (size_t)MAX_WORD);
	     at < limit && word->length < MAX_WORD;) {
		char c = text.ptr[at];
		size_t next = at + 1;

		if (ascii_is_alpha(c)) {
			note_letter(word, ascii_is_upper(c));
			word->bytes[word->length++] = ascii_lower(c);
		} else if (ascii_is_digit(c)) {
			word->has_digit = true;
			word->bytes[word->length++] = c;
		} else if (c & 0x80) {
			next = at;
			if (!fold_wide(word, utf8_next(text, &next)))
				break;
		} else if ((c != '.' && c != ',') || word->has_letter ||
			   !ascii_is_digit(str_at(text, next))) {
			break;
		} else if (c == '.') {
			word->bytes[word->length++] = c;
		}
		at = next;
	}
	return at;
}

static void classify(const struct folding *folding, struct word *word)
{
	struct str folded = {folding->bytes, folding->length};
	const struct known *entry =
		known_slot(hash_bytes(folded.ptr, folded.len));

	word->flags |= folding->flags;
	/* "US" and "WHO" are not "us" and "who". */
	if (entry->spelling &&
	    !(word->flags & WORD_ACRONYM && folded.len < 4)) {
		word->key = entry->key;
		word->flags |= entry->flags;
		return;
	}
	word->key = stem_key(folded, folding->has_digit);
	if (folding->has_digit && ascii_is_digit(*folded.ptr))
		word->flags |= WORD_NUMBER;
}

/* Reads the pair that starts at `*at`; false for the last of a longer run. */
static bool take_ideographs(struct str text, size_t *at, bool run_goes_on,
			    struct word *word)
{
	utf8_next(text, at);

	size_t end = *at;
	bool paired =
		end < text.len && character_is_ideograph(utf8_next(text, &end));

	word->length = (uint16_t)((paired ? end : *at) - word->start);
	word->key = hash_bytes(text.ptr + word->start, word->length);
	word->flags |= WORD_IDEOGRAPHS;
	return paired || !run_goes_on;
}

void words_split(struct str text, size_t from, struct words *out)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	uint16_t pause = WORD_AFTER_PAUSE;
	size_t ideographs_end = NOT_FOUND;

	pthread_once(&once, learn_known_words);
	for (size_t at = from; at < text.len;) {
		struct word word = {.start = (uint32_t)at, .flags = pause};
		size_t next = at;
		int32_t c = utf8_next(text, &next);

		if (c < 0x80 && !ascii_is_alnum(c)) {
			if (c != ' ' && c != '-' && c != '\'')
				pause = WORD_AFTER_PAUSE;
			at = next;
			continue;
		}
		if (character_is_ideograph(c)) {
			if (take_ideographs(text, &at, at == ideographs_end,
					    &word))
				vec_push(out, word);
			ideographs_end = at;
			pause = 0;
			continue;
		}

		struct folding folding = {0};
		size_t end = fold_word(text, at, &folding);

		if (folding.length) {
			word.length = (uint16_t)(end - at);
			classify(&folding, &word);
			vec_push(out, word);
		}
		pause = folding.length || c == 0x2019 ? 0 : WORD_AFTER_PAUSE;
		at = MAX(end, next);
	}
}

uint64_t word_key(struct str text)
{
	struct words words = {0};

	words_split(text, 0, &words);

	uint64_t key = words.len ? words.at[0].key : 0;

	vec_release(&words);
	return key;
}

size_t words_find(const struct words *words, uint64_t key)
{
	for (size_t i = 0; i < words->len; i++)
		if (words->at[i].key == key)
			return i;
	return NOT_FOUND;
}

size_t words_count_topical(struct str text)
{
	struct words words = {0};
	size_t count = 0;

	words_split(text, 0, &words);
	for (size_t i = 0; i < words.len; i++)
		count += !(words.at[i].flags & (WORD_FUNCTION | WORD_NUMBER));
	vec_release(&words);
	return count;
}
