/* Prints each sentence of standard input as a JSON string. */
#include "text/sentences.h"
#include "core/file.h"
#include "core/json.h"
#include "core/output.h"

int main(void)
{
	struct buf text = {0}, out = {0};

	if (!file_read("/dev/stdin", SIZE_MAX / 2, &text))
		diag_die("cannot read the input");
	for (struct str rest = buf_str(&text); rest.len;) {
		size_t length = sentence_length(rest);

		json_quote(&out, str_slice(rest, 0, length));
		buf_putc(&out, '\n');
		rest = str_from(rest, length);
	}
	output_write(buf_str(&out));
	buf_release(&text);
	buf_release(&out);
	return output_close();
}
