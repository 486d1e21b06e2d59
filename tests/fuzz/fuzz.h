/*
 * A target gives any bytes to one parser, and asserts what must hold of the
 * result. A function that it defines takes the place of the library's own.
 * inputs/NAME holds its seeds, and each input that once broke it.
 */
#ifndef CITE_TESTS_FUZZ_H
#define CITE_TESTS_FUZZ_H

#include <assert.h>

#include "core/utf8.h"

/* Each target defines this, and names its input for what it is. */
void fuzz(struct str);

static inline void check_utf8(struct str text)
{
	assert(utf8_valid_prefix(text) == text.len);
}

#endif
