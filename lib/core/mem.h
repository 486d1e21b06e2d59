/* Allocation that cannot fail, and growable arrays. */
#ifndef CITE_CORE_MEM_H
#define CITE_CORE_MEM_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as qsort() wants it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* These end the program when memory runs out. Release with free(3). */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *old, size_t count, size_t size)
	__attribute__((returns_nonnull));
char *xasprintf(const char *format, ...)
	__attribute__((format(printf, 1, 2), returns_nonnull));

/* An array of `len` items at `at`. All zeroes is empty; growing moves it. */
#define VEC(type)                                                              \
	struct {                                                               \
		type *at;                                                      \
		size_t len, cap;                                               \
	}

#define vec_reserve(vec, extra)                                                \
	((vec)->at = mem_grow((vec)->at, &(vec)->cap, (vec)->len + (extra),    \
			      sizeof(*(vec)->at)))

/* Variadic so that the item may be a compound literal. */
#define vec_push(vec, ...)                                                     \
	(vec_reserve(vec, 1), (vec)->at[(vec)->len] = (__VA_ARGS__),           \
	 (void)(vec)->len++)

#define vec_release(vec)                                                       \
	(free((vec)->at), (vec)->at = NULL, (void)((vec)->len = (vec)->cap = 0))

/* Returns `items` with room for `needed` of them, and updates `cap`. */
static inline void *mem_grow(void *items, size_t *cap, size_t needed,
			     size_t size)
{
	if (items && needed <= *cap)
		return items;
	*cap = MAX(needed, *cap * 2 + 8);
	return xrealloc(items, *cap, size);
}

#endif
