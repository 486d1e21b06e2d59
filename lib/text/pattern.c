#include "text/pattern.h"

#include <pcre2.h>
#include <stdatomic.h>

#include "core/diag.h"

static pcre2_code *compiled(struct pattern *pattern)
{
	void *first = pattern->compiled;
	PCRE2_SIZE where;
	int cause;

	if (first)
		return first;

	pcre2_code *code = pcre2_compile(
		(PCRE2_SPTR)pattern->source, PCRE2_ZERO_TERMINATED,
		PCRE2_UTF | PCRE2_DOTALL, &cause, &where, NULL);

	if (!code)
		diag_die("cannot compile a pattern at '%s'",
			 pattern->source + where);
	pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
	if (atomic_compare_exchange_strong(&pattern->compiled, &first, code))
		return code;
	pcre2_code_free(code);
	return first;
}

bool pattern_find(struct pattern *pattern, struct str text, size_t from,
		  struct match *match)
{
	if (!text.len)
		return false;

	pcre2_match_data *data = pcre2_match_data_create(MATCH_GROUPS, NULL);

	if (!data)
		diag_die("out of memory");

	/* Checking the text on each call would make a walk quadratic. */
	int groups =
		pcre2_match(compiled(pattern), (PCRE2_SPTR)text.ptr, text.len,
			    from, PCRE2_NO_UTF_CHECK, data, NULL);
	const PCRE2_SIZE *at = pcre2_get_ovector_pointer(data);

	if (groups > 0 && match) {
		*match = (struct match){at[0], at[1]};
		for (size_t i = 0; i < (size_t)groups; i++)
			if (at[2 * i] != PCRE2_UNSET)
				match->group[i] = str_slice(text, at[2 * i],
							    at[2 * i + 1]);
	}
	pcre2_match_data_free(data);
	return groups > 0;
}
