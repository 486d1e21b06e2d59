#include "text/sentences.h"

#include <utf8proc.h>

#include "text/phrase.h"
#include "text/wordlist.h"

/* An unclosed quote must not swallow the rest of its paragraph. */
#define MAX_ASIDE_BYTES 400
#define MAX_ABBREVIATION_BYTES 8
#define MAX_CLOSER_BYTES 16

/* Abbreviations that something always follows. */
static const char prefixes[] =
	"|mr|mrs|ms|dr|drs|prof|rev|hon|sen|gov|lt|col|sgt|capt|st|mt|messrs"
	"|mme|mlle|sra|e.g|i.e|eg|ie|cf|viz|vs|v|approx|incl|excl|esp|a.k.a"
	"|w.r.t|z.b|d.h|bzw|vgl|ggf|inkl|sog|p.ex|p.ej|";

/* Those that are also words, or end a sentence, unless a number follows. */
static const char counters[] =
	"|no|nos|nr|fig|figs|eq|eqs|eqn|tab|sec|sect|ch|chap|art|para|p|pp|vol"
	"|vols|ref|refs|ver|ex|est|c|ca|avg|min|max|rs|rp|abs|reg|jan|feb|mar"
	"|apr|jun|jul|aug|sep|sept|oct|nov|dec|etc|";

/* Those that end a sentence only before a word that usually opens one. */
static const char suffixes[] =
	"|al|inc|ltd|co|corp|bros|plc|pvt|pty|jr|sr|dept|univ|assn|assoc|natl"
	"|intl|govt|ave|blvd|ed|eds|proc|sp|spp|subsp|var|resp|gen|rep|ph.d"
	"|b.sc|m.sc|";

static const char openers[] =
	"|a|an|the|this|that|these|those|it|its|they|their|he|his|she|her|we"
	"|our|you|there|in|on|at|as|by|for|from|with|to|of|if|when|while|since"
	"|after|before|during|because|although|though|despite|however|but|and"
	"|yet|so|thus|therefore|also|additionally|furthermore|moreover|such"
	"|meanwhile|similarly|conversely|notably|finally|overall|instead|each"
	"|both|many|most|some|several|other|another|one|all|more|what|how|why"
	"|according|today|then|even|unlike|among|under|over|given|";

/* After these a lone capital is a label, not somebody's initial. */
static const char labelled[] =
	"|vitamin|hepatitis|type|class|grade|group|plan|part|phase|stage|series"
	"|model|option|appendix|annex|table|figure|section|schedule|tier|war"
	"|gen|generation|factor|protein|in|is|or|";

#define SPACES " \t\v\f\r\u00a0\u202f\u3000"
/* These end a sentence wherever they stand, the others only before a space. */
#define FULL_STOPS "。！？｡"
#define STOPS ".!?…．" FULL_STOPS
/* Of an aside. A straight quote does either. */
#define OPENERS "(“（「《"
#define CLOSERS ")”）」》"
#define AFTER_STOPS CLOSERS "\"']’»』"

/* The first byte of a newline, and of each stop, opener and closer. */
static const bool may_have_role[256] = {
	['\n'] = 1, ['.'] = 1, ['!'] = 1,  ['?'] = 1,  ['('] = 1,
	[')'] = 1,  ['"'] = 1, [0xe2] = 1, [0xe3] = 1, [0xef] = 1,
};

/* Passes a page's own note marks, as in "floats.[3][4] Next". */
static size_t skip_note_marks(struct str text, size_t at)
{
	while (str_at(text, at) == '[') {
		size_t end = at + 1;

		while (end < at + 5 && ascii_is_digit(str_at(text, end)))
			end++;
		if (end == at + 1 || str_at(text, end) != ']')
			break;
		at = end + 1;
	}
	return at;
}

/* With the dots inside it. One that is cut short is too long to matter. */
static struct str word_before(struct str text, size_t end)
{
	size_t start = end;

	while (start && end - start < 2 * (size_t)MAX_ABBREVIATION_BYTES &&
	       !ascii_is_space(text.ptr[start - 1]) &&
	       !strchr("([\"", text.ptr[start - 1]))
		start--;
	return str_slice(text, start, end);
}

/* "J", "É", "U.S", "p.m" or "J.-P". */
static bool is_initials(struct str word)
{
	size_t at = 0;

	if (word.len && utf8proc_isupper(utf8_next(word, &at)) &&
	    at == word.len)
		return true;
	for (at = 0; ascii_is_alpha(str_at(word, at));) {
		if (at + 1 == word.len)
			return at > 0;
		if (str_at(word, at + 1) != '.')
			break;
		at += str_at(word, at + 2) == '-' ? 3 : 2;
	}
	return false;
}

bool sentence_opens(struct str text)
{
	size_t end = 0;

	while (ascii_is_alpha(str_at(text, end)))
		end++;
	return ascii_is_upper(str_at(text, 0)) && str_at(text, end) != '.' &&
	       wordlist_has(openers, str_slice(text, 0, end));
}

/* Whether the lone dot at `dot` ends a sentence that `next` would follow. */
static bool dot_ends(struct str text, size_t dot, size_t next, bool lower)
{
	struct str word = word_before(text, dot);

	if (word.len > MAX_ABBREVIATION_BYTES)
		return !lower || word.ptr[word.len - 2] != '.';
	/* The "2" or "IV" that numbers a line. */
	if (dot <= 6 &&
	    phrase_skip(str_slice(text, 0, dot), 0, "0123456789.IVX ") == dot)
		return false;
	/* Two units are spelled like two of the prefixes. */
	if (wordlist_has(prefixes, word) && !str_is(word, "ms") &&
	    !str_is(word, "V"))
		return false;
	if (is_initials(word) || wordlist_has(suffixes, word)) {
		struct str before =
			word_before(text, dot - MIN(dot, word.len + 1));

		return sentence_opens(str_from(text, next)) ||
		       (word.len == 1 && !lower &&
			str_at(text, next + 1) != '.' &&
			wordlist_has(labelled, before));
	}
	if (lower)
		return word.len > 5;
	return !ascii_is_digit(str_at(text, next)) ||
	       !wordlist_has(counters, word);
}

/* The stops are [stop, stops_end), and what closes after them ends at `end`. */
static bool stop_ends(struct str text, size_t stop, size_t stops_end,
		      size_t end)
{
	size_t next = phrase_skip(text, end, SPACES "\n");
	int32_t following = utf8_at(text, next);

	if (next == end)
		return script_is_unspaced(following) && following < 0xff00 &&
		       script_is_unspaced(utf8_before(text, stop));
	if (phrase_any_at(text, next, ",;:.)"))
		return false;

	/* "iPhone" and "mRNA" open sentences as they are. */
	bool lower = utf8proc_islower(following) &&
		     !ascii_is_upper(
			     str_at(text, phrase_skip(text, next, LOWER_CASE)));

	if (text.ptr[stop] == '.' && end == stop + 1)
		return dot_ends(text, stop, next, lower);
	if (text.ptr[stop] == '!' || text.ptr[stop] == '?' || end > stops_end)
		return !lower && following != '(';
	return sentence_opens(str_from(text, next));
}

/* Whether the aside that is open at `at` closes soon. */
static bool aside_closes(struct str text, size_t at)
{
	text = str_slice(text, 0, at + MAX_ASIDE_BYTES);
	at = phrase_find(text, at, "\n\"" OPENERS CLOSERS);
	return phrase_any_at(text, at, CLOSERS) ||
	       (str_at(text, at) == '"' &&
		!ascii_is_space(str_at(text, at - 1)));
}

/* A straight quote opens after a space, or after CJK when none is open. */
static bool opens_aside(struct str text, size_t at, size_t depth)
{
	char before = str_at(text, at - 1);

	if (text.ptr[at] != '"')
		return phrase_any_at(text, at, OPENERS);
	return strchr(" ([", before) || (!depth && before & 0x80);
}

/* Where the sentence ends, if the stops in [stop, stops_end) end it; else 0. */
static size_t end_after(struct str text, size_t stop, size_t stops_end,
			size_t depth)
{
	bool is_full = phrase_any_at(text, stop, FULL_STOPS);
	size_t closed = phrase_skip(text, stops_end, AFTER_STOPS);

	/* With no space to tell, a quote that closes nothing opens the next. */
	if (is_full && !depth && str_at(text, stops_end) == '"' &&
	    !phrase_any_at(text, closed, SPACES "\n") && closed < text.len)
		closed = stops_end;

	size_t end = skip_note_marks(text, closed);
	bool ends = is_full ? utf8_at(text, end) != U'，' &&
				      utf8_before(text, closed) != U'》'
			    : stop_ends(text, stop, stops_end, end);
	bool in_aside = depth > utf8_count(str_slice(text, stops_end, closed));

	if (!ends || (in_aside && aside_closes(text, end)))
		return 0;
	end = phrase_skip(text, end, SPACES);
	return end + (str_at(text, end) == '\n');
}

size_t sentence_length(struct str text)
{
	size_t depth = 0;

	for (size_t at = 0; at < text.len; at++) {
		if (!may_have_role[(unsigned char)text.ptr[at]])
			continue;

		size_t stops_end = phrase_skip(text, at, STOPS);

		if (stops_end > at) {
			size_t end = end_after(text, at, stops_end, depth);

			if (end)
				return end;
			at = stops_end - 1;
		} else if (text.ptr[at] == '\n') {
			return at + 1;
		} else if (opens_aside(text, at, depth)) {
			depth++;
		} else if (depth && phrase_any_at(text, at, CLOSERS "\"")) {
			depth--;
		}
	}
	return text.len;
}

bool sentence_is_closed(struct str text)
{
	struct str tail = str_from(
		text, text.len - MIN(text.len, 2 * (size_t)MAX_CLOSER_BYTES));
	size_t end = phrase_skip_back(tail, tail.len, AFTER_STOPS SPACES "\n");

	return tail.len - end < MAX_CLOSER_BYTES &&
	       phrase_any_before(tail, end, STOPS);
}
