#include "llm/wording.h"

#include <errno.h>

#include "core/file.h"
#include "core/json.h"
#include "core/utf8.h"
#include "text/pattern.h"

#define MAX_FILE_BYTES ((size_t)1 << 20)

static void add_lines(struct buf *out, struct str text)
{
	for (text = str_trim(utf8_without_bom(text)); text.len;) {
		struct str line = str_cut(&text, '\n');

		while (ascii_is_space(str_at(line, line.len - 1)))
			line.len--;
		buf_add(out, line);
		buf_putc(out, '\n');
	}
}

void wording_load(struct buf *out, const char *noun, const char *path,
		  struct str built_in)
{
	struct buf file = {0};
	size_t before = out->len;

	if (!path) {
		add_lines(out, built_in);
		return;
	}
	if (!file_read(path, MAX_FILE_BYTES, &file))
		diag_usage("cannot read the %s '%s': %s", noun, path,
			   errno == EFBIG ? "larger than the limit of 1 MiB"
					  : strerror(errno));
	if (utf8_valid_prefix(buf_str(&file)) < file.len ||
	    strlen(buf_cstr(&file)) < file.len)
		diag_usage("the %s '%s' is not UTF-8 text", noun, path);
	add_lines(out, buf_str(&file));
	if (out->len == before)
		diag_usage("the %s '%s' is empty", noun, path);
	buf_release(&file);
}

/*
 * Servers read <|im_end|>, </s> and [INST] as the chat's own structure even
 * inside a message. An escape is the same text to JSON, and plain to them.
 */
void wording_add_member(struct buf *out, const char *name, struct str text)
{
	static struct pattern opener = {"<[A-Za-z|/<｜]|\\[(?:/|[A-Z]{2})"};
	struct buf quoted = {0};

	if (!text.len)
		return;
	buf_printf(out, "%s\"%s\": ", str_ends(buf_str(out), "{") ? "" : ",\n",
		   name);
	json_quote(&quoted, text);
	text = buf_str(&quoted);
	for (struct match token; pattern_find(&opener, text, 0, &token);
	     text = str_from(text, token.start + 1)) {
		buf_add(out, str_slice(text, 0, token.start));
		buf_printf(out, "\\u%04x", (unsigned)text.ptr[token.start]);
	}
	buf_add(out, text);
	buf_release(&quoted);
}
