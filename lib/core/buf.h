/* An owned, growable run of bytes. All zeroes is empty and ready to use. */
#ifndef CITE_CORE_BUF_H
#define CITE_CORE_BUF_H

#include "core/diag.h"
#include "core/mem.h"
#include "core/str.h"

/* Set `len` lower to truncate. Adding may move `ptr`. */
struct buf {
	char *ptr;
	size_t len, cap;
};

/* Makes room for `extra` bytes, and returns where they go. */
static inline char *buf_reserve(struct buf *buf, size_t extra)
{
	buf->ptr = mem_grow(buf->ptr, &buf->cap, buf->len + extra + 1, 1);
	return buf->ptr + buf->len;
}

/* `bytes` must not lie in `buf`. */
static inline void buf_add(struct buf *buf, struct str bytes)
{
	if (bytes.len)
		memcpy(buf_reserve(buf, bytes.len), bytes.ptr, bytes.len);
	buf->len += bytes.len;
}

static inline void buf_puts(struct buf *buf, const char *text)
{
	buf_add(buf, str_of(text));
}

static inline void buf_putc(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->len++;
}

void buf_printf(struct buf *buf, const char *format, ...) PRINTF(2);

/* In decimal, for where printf would be too slow. */
void buf_add_number(struct buf *buf, size_t number);

/* These borrow the contents until the next change. */
static inline struct str buf_str(const struct buf *buf)
{
	return (struct str){buf->ptr, buf->len};
}
const char *buf_cstr(struct buf *buf) __attribute__((returns_nonnull));

/* Hands the caller the terminated contents to free, and empties `buf`. */
char *buf_detach(struct buf *buf) __attribute__((returns_nonnull));

/* Frees the contents, and empties `buf`. */
void buf_release(struct buf *buf);

#endif
