/* The embedded judge: a model run in this process, on all cores. */
#ifndef CITE_JUDGE_LOCAL_H
#define CITE_JUDGE_LOCAL_H

#include "judge/judgment.h"

/*
 * `model` is a hub name, a folder, or NULL to choose by language; `cache_root`
 * is NULL for the default. Returns NULL with the reason added to `error`.
 */
struct judge *local_judge_open(const char *model, const char *cache_root,
			       struct buf *error);

#endif
