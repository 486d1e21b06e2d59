/* Regular expressions over valid UTF-8, on PCRE2. Any thread may use one. */
#ifndef CITE_TEXT_PATTERN_H
#define CITE_TEXT_PATTERN_H

#include "core/str.h"

#define MATCH_GROUPS 8

/* A static one is compiled on first use, and kept: {.source = "…"}. */
struct pattern {
	const char *source;
	_Atomic(void *) compiled;
};

struct match {
	size_t start, end;
	/* Slices of the text; `ptr` is NULL for a group that took no part. */
	struct str group[MATCH_GROUPS];
};

/* The first match at or after byte `from`. `match` may be NULL. */
bool pattern_find(struct pattern *pattern, struct str text, size_t from,
		  struct match *match);

#endif
