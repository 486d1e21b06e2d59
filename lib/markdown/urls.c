#include "markdown/urls.h"

#include <ctype.h>

static void add_decoded(struct buf *key, struct str text)
{
	char *to = buf_reserve(key, text.len);

	for (size_t at = 0; at < text.len; at++, to++) {
		*to = text.ptr[at];
		if (*to != '%')
			continue;

		char digits[] = {str_at(text, at + 1), str_at(text, at + 2), 0};

		if (isxdigit((unsigned char)digits[0]) &&
		    isxdigit((unsigned char)digits[1])) {
			*to = (char)strtoul(digits, NULL, 16);
			at += 2;
		}
	}
	key->len = (size_t)(to - key->ptr);
}

struct str url_page_key(struct str url, struct buf *key)
{
	struct str query = str_cut(&url, '#'), path = str_cut(&query, '?');
	size_t scheme =
		str_find(str_slice(path, 0, strlen("https://")), STR("://"));

	key->len = 0;
	if (!path.len)
		return path;
	path = str_from(path, scheme == NOT_FOUND ? 0 : scheme + strlen("://"));
	path = str_from(path,
			str_starts_nocase(path, "www.") ? strlen("www.") : 0);

	struct str host = str_cut(&path, '/');

	for (size_t i = 0; i < host.len; i++)
		buf_putc(key, ascii_lower(host.ptr[i]));
	buf_putc(key, '/');
	path.len -= str_ends(path, "/");
	add_decoded(key, path);
	while (query.len) {
		struct str parameter = str_cut(&query, '&');

		if (str_starts(parameter, "utm_"))
			continue;
		buf_putc(key, '&');
		add_decoded(key, parameter);
	}
	return buf_str(key);
}
