#include "core/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/output.h"
#include "core/utf8.h"

#define READ_SIZE 65536
#define MAX_LINE ((size_t)INPUT_MAX_LINE_MIB << 20)

void input_init(struct input *input, char *const *files)
{
	static char dash[] = "-";
	static char *const standard_input[] = {dash, NULL};

	*input = (struct input){
		.files = *files ? files : standard_input,
		.fd = -1,
		.at_end = true,
	};
}

static void close_file(struct input *input)
{
	if (input->fd > STDIN_FILENO)
		close(input->fd);
	input->fd = -1;
	input->at_end = true;
	input->buffer.len = input->taken = input->line = 0;
}

void input_release(struct input *input)
{
	close_file(input);
	buf_release(&input->buffer);
}

static struct str unread(const struct input *input)
{
	return str_from(buf_str(&input->buffer), input->taken);
}

static bool read_more(struct input *input)
{
	struct buf *buffer = &input->buffer;
	ssize_t got;

	if (input->at_end)
		return false;
	if (input->taken) {
		buffer->len -= input->taken;
		memmove(buffer->ptr, buffer->ptr + input->taken, buffer->len);
		input->taken = 0;
	}
	output_flush();
	do
		got = read(input->fd, buf_reserve(buffer, READ_SIZE),
			   READ_SIZE);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		diag_fail("%s: cannot read: %s", input->name, strerror(errno));
	else
		buffer->len += (size_t)got;
	input->failed = got < 0;
	input->at_end = got <= 0;
	return got > 0;
}

struct str input_peek(struct input *input, size_t size)
{
	while (unread(input).len < size && read_more(input))
		;
	return unread(input);
}

static bool open_file(struct input *input)
{
	input->fd = strcmp(input->name, "-") == 0
			    ? STDIN_FILENO
			    : open(input->name, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0) {
		diag_fail("%s: cannot open: %s", input->name, strerror(errno));
		return false;
	}
	input->at_end = false;

	struct str start = input_peek(input, strlen(UTF8_BOM));

	if (str_starts(start, "\xff\xfe") || str_starts(start, "\xfe\xff")) {
		diag_fail("%s: UTF-16 text, not UTF-8; convert it with "
			  "'iconv -f UTF-16 -t UTF-8'",
			  input->name);
		return false;
	}
	if (str_starts(start, UTF8_BOM))
		input->taken = strlen(UTF8_BOM);
	return true;
}

bool input_next_file(struct input *input)
{
	for (close_file(input); *input->files; close_file(input)) {
		input->name = *input->files++;
		if (open_file(input))
			return true;
	}
	return false;
}

/*
 * Reads on to the first newline at or after `from`, and returns its offset in
 * what is unread. Without one, returns the length of that: the file has ended
 * or the line is too long.
 */
static size_t find_newline(struct input *input, size_t from)
{
	do {
		struct str ahead = str_from(unread(input), from);

		from += str_cut(&ahead, '\n').len;
	} while (from == unread(input).len && from <= MAX_LINE &&
		 read_more(input));
	return from;
}

struct str input_peek_line(struct input *input)
{
	size_t start = 0;

	while (start <= MAX_LINE &&
	       ascii_is_space(str_at(input_peek(input, start + 1), start)))
		start++;

	size_t end = find_newline(input, MIN(start, unread(input).len));

	return str_slice(unread(input), 0, end);
}

static void skip_line(struct input *input)
{
	size_t end;

	while ((end = find_newline(input, 0)) == unread(input).len && end)
		input->taken += end;
	input->taken += MIN(end + 1, unread(input).len);
}

bool input_line(struct input *input, struct str *line)
{
	size_t end;

	while ((end = find_newline(input, 0)) > MAX_LINE) {
		diag_fail("%s:%zu: line longer than the limit of %d MiB",
			  input->name, ++input->line, INPUT_MAX_LINE_MIB);
		skip_line(input);
	}
	if (!unread(input).len)
		return false;
	*line = str_slice(unread(input), 0, end);
	line->len -= str_ends(*line, "\r");
	input->taken += MIN(end + 1, unread(input).len);
	input->line++;
	return true;
}
