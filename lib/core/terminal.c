#include "core/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

#include "core/output.h"
#include "core/utf8.h"

struct terminal terminal_open(void)
{
	struct winsize size = {0};
	struct terminal terminal = {0};

	if (!isatty(STDOUT_FILENO))
		return terminal;
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	terminal.width = size.ws_col ? size.ws_col : 80;
	terminal.colour = !str_of(getenv("NO_COLOR")).len &&
			  !str_is(str_of(getenv("TERM")), "dumb");
	return terminal;
}

void terminal_release(struct terminal *terminal)
{
	buf_release(&terminal->line);
	buf_release(&terminal->word);
}

void terminal_begin(struct terminal *terminal, const char *lead,
		    const char *margin)
{
	buf_puts(&terminal->line, lead);
	terminal->column = strlen(lead);
	terminal->margin = margin;
	terminal->style = "";
	terminal->started = terminal->after_space = false;
}

static void set_style(struct terminal *terminal, const char *style)
{
	if (terminal->colour && strcmp(style, terminal->style) != 0)
		buf_printf(&terminal->word, "\033[0%s%sm", *style ? ";" : "",
			   style);
	terminal->style = style;
}

/* A word wider than the line stays whole, so that a URL can be clicked. */
static void place_word(struct terminal *terminal)
{
	if (!terminal->word.len)
		return;

	size_t gap = terminal->started && terminal->after_space;

	if (terminal->width && terminal->started &&
	    terminal->column + gap + terminal->word_width > terminal->width) {
		buf_printf(&terminal->line, "\n%s", terminal->margin);
		terminal->column = strlen(terminal->margin);
	} else if (gap) {
		buf_putc(&terminal->line, ' ');
		terminal->column++;
	}
	set_style(terminal, "");
	buf_add(&terminal->line, buf_str(&terminal->word));
	terminal->column += terminal->word_width;
	terminal->word.len = terminal->word_width = 0;
	terminal->started = true;
	terminal->after_space = false;
}

static bool is_blank(int32_t c)
{
	return c <= ' ' || (c >= 0x7f && c < 0xa0) || c == 0x2028 ||
	       c == 0x2029;
}

static bool overrides_direction(int32_t c)
{
	return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void terminal_clean(struct buf *out, struct str text)
{
	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);

		if (!overrides_direction(c))
			utf8_put(out, is_blank(c) ? ' ' : c);
	}
}

size_t terminal_width(struct str text)
{
	size_t width = 0;

	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);

		width += c < 0x80 ? 1 : (size_t)utf8proc_charwidth(c);
	}
	return width;
}

void terminal_put(struct terminal *terminal, const char *style, struct str text)
{
	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);
		int width = c < 0x80 ? 1 : utf8proc_charwidth(c);

		if (is_blank(c)) {
			place_word(terminal);
			terminal->after_space = true;
		} else if (!overrides_direction(c)) {
			/* Scripts of wide letters break between any two. */
			if (width > 1 &&
			    utf8proc_category(c) == UTF8PROC_CATEGORY_LO)
				place_word(terminal);
			set_style(terminal, style);
			utf8_put(&terminal->word, c);
			terminal->word_width += (size_t)width;
		}
	}
}

void terminal_end(struct terminal *terminal)
{
	place_word(terminal);
	buf_putc(&terminal->line, '\n');
	output_write(buf_str(&terminal->line));
	terminal->line.len = 0;
}
