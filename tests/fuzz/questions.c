/* Any bytes as a file of questions. */
#include <sys/mman.h>
#include <unistd.h>

#include "core/file.h"
#include "research/questions.h"

#include "fuzz.h"

static void check_question(void *unused, struct record *record)
{
	(void)unused;
	assert(!is_question(record) || record_has(record, "id"));
	record_free(record);
}

void fuzz(struct str input)
{
	int file = memfd_create("questions", 0);
	char *paths[] = {xasprintf("/proc/self/fd/%d", file), NULL};

	if (file_write_all(file, input))
		questions_read(paths, check_question, NULL);
	free(paths[0]);
	close(file);
}
