/* SHA-256, for every hash that is stored or shown. */
#ifndef CITE_CORE_DIGEST_H
#define CITE_CORE_DIGEST_H

#include "core/str.h"

struct digest {
	char hex[65];
};

/* As sha256sum(1) gives it. */
struct digest digest_of(struct str bytes);

/* Of a list, so that ("ab", "c") and ("a", "bc") differ. */
struct digest digest_of_list(const struct str *items, size_t count);

#define DIGEST(...)                                                            \
	digest_of_list((struct str[]){__VA_ARGS__},                            \
		       sizeof((struct str[]){__VA_ARGS__}) /                   \
			       sizeof(struct str))

/* Borrows the first 16 digits, which is how records give a hash. */
static inline struct str digest_short(const struct digest *digest)
{
	return (struct str){digest->hex, 16};
}

#endif
