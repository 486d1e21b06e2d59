#ifndef CITE_CORE_EMBED_H
#define CITE_CORE_EMBED_H

#include "core/str.h"

/*
 * Defines `static struct str name(void)`, which gives the bytes of a file as
 * they were at build time, with a terminator after them. `path` is from the
 * top of the tree. An object depends on all the data files of its folder.
 */
#define EMBED(name, path)                                                      \
	__asm__(".pushsection .rodata\n"                                       \
		"embedded_" #name ":\n"                                        \
		".incbin \"" path "\"\n"                                       \
		"embedded_" #name "_end:\n"                                    \
		".byte 0\n"                                                    \
		".popsection");                                                \
	extern const char embedded_##name[]                                    \
		__attribute__((visibility("hidden")));                         \
	extern const char embedded_##name##_end[]                              \
		__attribute__((visibility("hidden")));                         \
	static struct str name(void)                                           \
	{                                                                      \
		return (struct str){embedded_##name,                           \
				    (uintptr_t)embedded_##name##_end -         \
					    (uintptr_t)embedded_##name};       \
	}

#endif
