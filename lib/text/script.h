/* The scripts that cannot be cut into words at spaces. */
#ifndef CITE_TEXT_SCRIPT_H
#define CITE_TEXT_SCRIPT_H

#include "core/str.h"

/* Chinese or Japanese, with their punctuation: no space stands beside it. */
static inline bool script_is_unspaced(int32_t c)
{
	return (c >= 0x2e80 && c <= 0x9fff) || (c >= 0xf900 && c <= 0xfaff) ||
	       (c >= 0xff00 && c <= 0xffef);
}

/* A letter of those, or of Thai or Korean, whose words hold their endings. */
static inline bool character_is_ideograph(int32_t c)
{
	return (c >= 0x3040 && c <= 0x9fff && c != 0x30fb) ||
	       (c >= 0xac00 && c <= 0xd7af) || (c >= 0xf900 && c <= 0xfaff) ||
	       (c >= 0x0e01 && c <= 0x0e4e) || (c >= 0x20000 && c <= 0x323af);
}

#endif
