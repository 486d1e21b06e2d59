#include "page/formats.h"

#include <ctype.h>

#include "net/header.h"

#define MAX_HEAD_BYTES 8192

/* Moves `rest` past the header lines at its start, and returns them. */
static struct str cut_head(struct str *rest)
{
	struct str all = *rest;

	while (str_trim(str_cut(rest, '\n')).len)
		;
	return str_slice(all, 0, all.len - rest->len);
}

/* Moves `rest` past the next boundary's line, and returns what preceded it. */
static struct str cut_part(struct str *rest, struct str boundary)
{
	struct str part = str_slice(*rest, 0, str_find(*rest, boundary));

	*rest = str_from(*rest, part.len);
	str_cut(rest, '\n');
	return str_slice(part, 0, part.len - strlen("--"));
}

static void unquote(struct str text, struct buf *out)
{
	while (text.len) {
		buf_add(out, str_cut(&text, '='));
		char digits[] = {str_at(text, 0), str_at(text, 1), '\0'};

		if (isxdigit((unsigned char)digits[0])) {
			buf_putc(out, (char)strtol(digits, NULL, 16));
			text = str_from(text, 2);
		} else {
			str_cut(&text, '\n');
		}
	}
}

bool mhtml_unpack(struct str body, struct buf *page)
{
	struct str start = str_slice(body, 0, MAX_HEAD_BYTES);

	if (!str_starts(start, "From:") && !str_starts(start, "MIME-Version:"))
		return false;
	struct str head = cut_head(&start);
	struct str rest = str_from(head, str_find(head, STR("boundary=\"")));

	str_cut(&rest, '"');
	struct str boundary = str_cut(&rest, '"');

	if (!boundary.len || !str_starts(header_value(head, "Content-Type"),
					 "multipart/related"))
		return false;
	/* The page comes first, before its pictures and styles. */
	rest = str_from(body, head.len);
	cut_part(&rest, boundary);
	head = cut_head(&rest);
	if (str_is_nocase(header_value(head, "Content-Transfer-Encoding"),
			  "quoted-printable"))
		unquote(cut_part(&rest, boundary), page);
	else
		buf_add(page, cut_part(&rest, boundary));
	return true;
}
