/* Code for the vector units of whichever processor runs it. */
#ifndef CITE_MODEL_SIMD_H
#define CITE_MODEL_SIMD_H

#include <stddef.h>

/*
 * Compiles a function for each width. The loader picks one, before
 * ThreadSanitizer is ready to watch it do so.
 */
#if !defined(__x86_64__) || defined(__clang__) || defined(__SANITIZE_THREAD__)
#define VECTORIZED
#elif __GNUC__ >= 12
#define VECTORIZED                                                             \
	__attribute__((                                                        \
		target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#endif

/* For its helpers, which would otherwise stay at the narrowest width. */
#define INLINE static inline __attribute__((always_inline))

/* Floats at any address. */
typedef float float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float float8 __attribute__((vector_size(32), aligned(4), may_alias));

INLINE float larger(float a, float b)
{
	return a > b ? a : b;
}

/* A cache line, and the widest vector. */
#define ALIGNMENT ((size_t)64)
#define LANES (ALIGNMENT / sizeof(float))

static inline size_t round_up(size_t count, size_t step)
{
	return (count + step - 1) / step * step;
}

#endif
