/* Text on its way to a model: the user's instructions, and strangers' words. */
#ifndef CITE_LLM_WORDING_H
#define CITE_LLM_WORDING_H

#include "core/buf.h"

/*
 * Appends the file at `path`, or `built_in` where that is NULL. However it was
 * saved, the same wording gives the same bytes, and so the same hash. A file
 * that cannot serve ends the program as wrong usage, called the `noun`.
 */
void wording_load(struct buf *out, const char *noun, const char *path,
		  struct str built_in);

/*
 * Adds a member to the open JSON object that `out` ends in, unless `text` is
 * empty. No server will take any of it for the chat's own structure.
 */
void wording_add_member(struct buf *out, const char *name, struct str text);

#endif
