/*
 * A directory of entries that many processes and threads may share.
 *
 * An entry is the file ROOT/SECTION/ab/cdef…, named by its key and written by
 * rename. Its first line is "cite-tools 1 SHA256", the format's version and
 * the digest of the rest, so a damaged entry is a miss and never a wrong
 * answer. A cache that cannot be written is reported once, and work goes on.
 */
#ifndef CITE_CORE_CACHE_H
#define CITE_CORE_CACHE_H

#include "core/buf.h"
#include "core/digest.h"

struct cache;

/*
 * $XDG_CACHE_HOME/cite-tools or ~/.cache/cite-tools, for the caller to free.
 * Ends the program where the user has no home.
 */
char *cache_default_root(void);

/* `root` is NULL for the default. Nothing is created until it is needed. */
struct cache *cache_open(const char *root, const char *section);
void cache_close(struct cache *cache);

/* Replaces `value` with the entry; false on a miss. */
bool cache_get(struct cache *cache, const struct digest *key,
	       struct buf *value);
void cache_put(struct cache *cache, const struct digest *key, struct str value);

/*
 * Claims the work of making an entry, without waiting: false while another
 * process or handle has it. A claim ends with its process. Where the cache
 * cannot hold locks, every claim succeeds.
 */
bool cache_claim(struct cache *cache, const struct digest *key);
void cache_unclaim(struct cache *cache, const struct digest *key);

#endif
