#ifndef CITE_JUDGE_MISMATCH_H
#define CITE_JUDGE_MISMATCH_H

#include "core/record.h"

/*
 * Where the report names the cited work's author, title or year, and the page
 * states another: the pair's `mismatch`, for the caller to free. It is invalid
 * where there is none. What the page mentions anywhere is never a mismatch.
 */
jv mismatch_find(struct record *pair);

#endif
