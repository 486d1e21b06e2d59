#include "page/pdf.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utf8proc.h>

#include "core/clock.h"
#include "core/file.h"
#include "core/utf8.h"
#include "page/charset.h"
#include "page/metadata.h"
#include "page/plain.h"

#define DEFAULT_SECONDS 30
#define MAX_OUTPUT_BYTES (16 << 20)
#define MAX_CHILD_MEMORY (1L << 30)
#define READ_BYTES 65536

/* With fewer, the text is a scan's page numbers or its library's stamp. */
#define MIN_LETTERS_A_PAGE 5

enum ending {
	ENDING_WHOLE,
	ENDING_REFUSED, /* the file is damaged or locked */
	ENDING_TOO_LONG,
	ENDING_TOO_SLOW,
	ENDING_NOT_RUN, /* with errno set */
};

static int spawn(pid_t *child, int input, int output)
{
	static const char *const command[] = {"pdftotext", "-q",    "-htmlmeta",
					      "-enc",	   "UTF-8", "-",
					      "-",	   NULL};
	posix_spawn_file_actions_t actions;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
					 O_WRONLY, 0);
	int error = posix_spawnp(child, command[0], &actions, NULL,
				 (char *const *)command, environ);

	posix_spawn_file_actions_destroy(&actions);
	return error;
}

/* These hold even if we are killed first. */
static void set_limits(pid_t child, double seconds)
{
	struct rlimit memory = {MAX_CHILD_MEMORY, MAX_CHILD_MEMORY};
	struct rlimit processor = {(rlim_t)seconds + 2, (rlim_t)seconds + 2};

	prlimit(child, RLIMIT_AS, &memory, NULL);
	prlimit(child, RLIMIT_CPU, &processor, NULL);
}

static enum ending collect(int fd, double seconds, struct buf *out)
{
	double deadline = clock_seconds() + seconds;

	while (out->len < MAX_OUTPUT_BYTES) {
		struct pollfd ready = {fd, POLLIN};
		double left = deadline - clock_seconds();

		if (left <= 0)
			return ENDING_TOO_SLOW;
		if (poll(&ready, 1, (int)(MIN(left, 60) * 1000) + 1) <= 0)
			continue;
		ssize_t got =
			read(fd, buf_reserve(out, READ_BYTES), READ_BYTES);

		if (got <= 0)
			return ENDING_WHOLE;
		out->len += (size_t)got;
	}
	return ENDING_TOO_LONG;
}

static enum ending convert(int input, double seconds, struct buf *out)
{
	int ends[2], status = 0;
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return ENDING_NOT_RUN;
	int error = spawn(&child, input, ends[1]);
	enum ending ending = ENDING_NOT_RUN;

	close(ends[1]);
	if (!error) {
		set_limits(child, seconds);
		ending = collect(ends[0], seconds, out);
		if (ending != ENDING_WHOLE)
			kill(child, SIGKILL);
		while (waitpid(child, &status, 0) < 0 && errno == EINTR)
			;
	}
	close(ends[0]);
	errno = error;
	return ending == ENDING_WHOLE && status ? ENDING_REFUSED : ending;
}

static enum ending run_pdftotext(struct str pdf, double seconds,
				 struct buf *out)
{
	int input = memfd_create("pdf", MFD_CLOEXEC);
	enum ending ending = ENDING_NOT_RUN;

	if (input < 0)
		return ending;
	if (file_write_all(input, pdf) && lseek(input, 0, SEEK_SET) == 0)
		ending = convert(input, seconds, out);
	int error = errno;

	close(input);
	errno = error;
	return ending;
}

/* pdftotext wraps the text, unescaped, in a page that has the metadata. */
static void take_output(struct str output, struct page *page)
{
	size_t start = str_find(output, STR("<pre>\n"));
	const char *closing = "</pre>\n</body>\n</html>\n";

	if (start == NOT_FOUND)
		return;
	metadata_read_pdf(str_slice(output, 0, start), page);
	if (str_ends(output, closing))
		output.len -= strlen(closing);
	output = str_from(output, start + strlen("<pre>\n"));
	while (output.len) {
		vec_push(&page->page_starts, page->text.len);
		plain_read(str_cut(&output, '\f'), true, &page->text);
	}
}

/* A font without a map to Unicode gives symbols and private characters. */
static bool is_usable(const struct page *page)
{
	struct str text = buf_str(&page->text);
	size_t letters = 0, others = 0;

	for (size_t at = 0; at < text.len;) {
		int32_t c = utf8_next(text, &at);

		if (ascii_is_alnum(c) ||
		    (c >= 0x80 &&
		     utf8proc_category(c) >= UTF8PROC_CATEGORY_LU &&
		     utf8proc_category(c) <= UTF8PROC_CATEGORY_NO))
			letters++;
		else
			others += c > ' ' && c != '.';
	}
	return letters > others &&
	       letters >= MIN(page->page_starts.len, 40) * MIN_LETTERS_A_PAGE;
}

static char *cause_of_no_text(enum ending ending, int error, bool cut)
{
	if (ending == ENDING_NOT_RUN && error == ENOENT)
		return xasprintf("reading a PDF needs pdftotext, from the "
				 "package poppler-utils");
	if (ending == ENDING_NOT_RUN)
		return xasprintf("cannot run pdftotext: %s", strerror(error));
	if (ending == ENDING_TOO_SLOW)
		return xasprintf("pdftotext gave no text in the time allowed");
	if (cut)
		return xasprintf("the PDF is over the size limit");
	if (ending == ENDING_REFUSED)
		return xasprintf("the PDF is damaged or needs a password");
	return xasprintf("the PDF has no usable text layer, as with a scan");
}

void pdf_read(const struct page_response *response, struct page *page)
{
	struct buf output = {0}, scratch = {0};
	enum ending ending = run_pdftotext(
		response->body,
		response->seconds > 0 ? response->seconds : DEFAULT_SECONDS,
		&output);
	int error = errno;

	take_output(charset_decode(buf_str(&output), STR(""), &scratch), page);
	page->our_fault = ending >= ENDING_TOO_SLOW;
	if (!is_usable(page)) {
		page->state =
			page->our_fault ? STATE_UNCONFIRMED : STATE_NO_TEXT;
		page->detail = cause_of_no_text(ending, error, response->cut);
	} else if (ending != ENDING_WHOLE) {
		page->partial = "byte_cap";
	}
	buf_release(&output);
	buf_release(&scratch);
}
