#include "page/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/file.h"
#include "core/utf8.h"
#include "page/charset.h"
#include "page/metadata.h"
#include "page/signs.h"

#define MAX_OUTPUT_BYTES (16 << 20)
#define MAX_CHILD_MEMORY (1L << 30)
#define READ_BYTES 65536
#define EXEC_FAILED 127

/* With fewer, the text is a scan's page numbers or its library's stamp. */
#define MIN_LETTERS_A_PAGE 5

enum ending {
	ENDING_WHOLE,
	ENDING_REFUSED, /* the file is damaged or locked */
	ENDING_TOO_LONG,
	ENDING_TOO_SLOW,
	ENDING_MISSING,
	ENDING_NOT_RUN,
};

/* posix_spawn(3) could not have the child die with us. */
static _Noreturn void become_pdftotext(int input, int output, pid_t parent)
{
	struct rlimit memory = {MAX_CHILD_MEMORY, MAX_CHILD_MEMORY};

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setrlimit(RLIMIT_AS, &memory);
	if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 &&
	    dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO) >= 0)
		execlp("pdftotext", "pdftotext", "-q", "-htmlmeta", "-enc",
		       "UTF-8", "-", "-", (char *)NULL);
	_exit(EXEC_FAILED);
}

static pid_t spawn(int input, int output)
{
	pid_t parent = getpid();
	/* NOLINTNEXTLINE(*.vfork): fork(2) takes longer than a short PDF. */
	pid_t child = vfork();

	if (child == 0) /* NOLINTNEXTLINE(*.Vfork): it only calls the kernel. */
		become_pdftotext(input, output, parent);
	return child;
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

static enum ending convert(struct str pdf, double seconds, struct buf *out)
{
	int input = memfd_create("pdf", MFD_CLOEXEC), ends[2] = {-1, -1};
	bool ready = input >= 0 && file_write_all(input, pdf) &&
		     lseek(input, 0, SEEK_SET) == 0 && !pipe2(ends, O_CLOEXEC);
	pid_t child = ready ? spawn(input, ends[1]) : -1;
	enum ending ending = ENDING_NOT_RUN;
	int status = 0;

	close(input);
	close(ends[1]);
	if (child > 0) {
		ending = collect(ends[0], seconds, out);
		if (ending != ENDING_WHOLE)
			kill(child, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
	}
	close(ends[0]);
	if (ending != ENDING_WHOLE || !status)
		return ending;
	return WEXITSTATUS(status) == EXEC_FAILED ? ENDING_MISSING
						  : ENDING_REFUSED;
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

		if (character_is_alphanumeric(c))
			letters++;
		else
			others += c > ' ' && c != '.';
	}
	return letters > others &&
	       letters >= MIN(page->page_starts.len, 40) * MIN_LETTERS_A_PAGE;
}

static const char *cause_of_no_text(enum ending ending, bool cut)
{
	if (ending == ENDING_MISSING)
		return "reading a PDF needs pdftotext, from the package "
		       "poppler-utils";
	if (ending == ENDING_NOT_RUN)
		return "cannot run pdftotext: out of memory, processes or "
		       "file descriptors";
	if (ending == ENDING_TOO_SLOW)
		return "pdftotext gave no text in the time allowed";
	if (cut)
		return "the PDF is over the size limit";
	if (ending == ENDING_REFUSED)
		return "the PDF is damaged or needs a password";
	return "the PDF has no usable text layer, as with a scan";
}

void pdf_read(const struct page_response *response, struct page *page)
{
	struct buf output = {0}, scratch = {0};
	enum ending ending =
		convert(response->body, response->seconds, &output);

	take_output(charset_decode(buf_str(&output), STR(""), &scratch), page);
	page->our_fault = ending >= ENDING_TOO_SLOW;
	if (!is_usable(page))
		page_set_state(page,
			       page->our_fault ? STATE_UNCONFIRMED
					       : STATE_NO_TEXT,
			       "%s", cause_of_no_text(ending, response->cut));
	else if (ending != ENDING_WHOLE)
		page->partial = "byte_cap";
	buf_release(&output);
	buf_release(&scratch);
}
