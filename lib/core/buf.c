#include "core/buf.h"

#include <stdarg.h>
#include <stdio.h>

void buf_printf(struct buf *buf, const char *format, ...)
{
	size_t needed = 64;

	for (;;) {
		char *end = buf_reserve(buf, needed);
		size_t room = buf->cap - buf->len;
		va_list args;

		va_start(args, format);
		int length = vsnprintf(end, room, format, args);
		va_end(args);
		if (length < 0)
			diag_die("text too long to format");
		needed = (size_t)length;
		if (needed < room)
			break;
	}
	buf->len += needed;
}

void buf_add_number(struct buf *buf, size_t number)
{
	if (number >= 10)
		buf_add_number(buf, number / 10);
	buf_putc(buf, (char)('0' + number % 10));
}

const char *buf_cstr(struct buf *buf)
{
	*buf_reserve(buf, 0) = '\0';
	return buf->ptr;
}

char *buf_detach(struct buf *buf)
{
	buf_cstr(buf);
	char *text = buf->ptr;
	*buf = (struct buf){0};
	return text;
}

void buf_release(struct buf *buf)
{
	free(buf->ptr);
	*buf = (struct buf){0};
}
