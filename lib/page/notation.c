/* Superscripts and subscripts in plain text: 10^6, x^(n + 1), CO₂ and T_c. */
#include "core/utf8.h"
#include "page/layout.h"
#include "text/wordlist.h"

/* A longer one is small print. */
#define MAX_SCRIPT_BYTES 40
#define SUBSCRIPT_ZERO 0x2080

/* Ordinals, signs and bracketed notes read well enough on the line. */
static bool needs_caret(struct str raised)
{
	return *raised.ptr != '[' &&
	       !wordlist_has("|st|nd|rd|th|er|re|ème|®|™|©|*|†|°|", raised);
}

void notation_mark(struct buf *text, size_t start, bool raised, bool is_note)
{
	struct str script = str_trim(str_from(buf_str(text), start));

	if (!script.len || script.len > MAX_SCRIPT_BYTES ||
	    (raised && !needs_caret(script)))
		return;
	char *copy = str_dup(script);

	text->len = (size_t)(script.ptr - text->ptr);
	if (raised && is_note)
		buf_printf(text, "[%s]", copy);
	else if (!raised && strspn(copy, "0123456789") == script.len)
		for (const char *digit = copy; *digit; digit++)
			utf8_put(text, SUBSCRIPT_ZERO + (*digit - '0'));
	else
		buf_printf(text, strchr(copy, ' ') ? "%c(%s)" : "%c%s",
			   raised ? '^' : '_', copy);
	free(copy);
}
