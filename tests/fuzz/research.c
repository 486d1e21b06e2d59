/* The same bytes as a file of questions, and as a model's turn in a loop. */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/file.h"
#include "core/scan.h"
#include "research/history.h"
#include "research/questions.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_question(void *unused, struct record *record)
{
	(void)unused;
	assert(!is_question(record) || record_has(record, "id"));
	record_free(record);
}

static void read_questions(struct str bytes)
{
	int file = memfd_create("questions", 0);
	char *paths[] = {xasprintf("/proc/self/fd/%d", file), NULL};

	if (file_write_all(file, bytes))
		questions_read(paths, check_question, NULL);
	free(paths[0]);
	close(file);
}

static void take_turn(jv reply, enum llm_protocol protocol, struct str result)
{
	jv turn = history_turn_in(reply, protocol, 1);
	jv history = jv_parse("[{\"role\":\"user\",\"content\":\"Why?\"}]");

	for (int round = 0; round < 3 && jv_is_valid(turn); round++) {
		jv_free(history_calls_of(turn));
		json_append(&history, jv_copy(turn));
		history_add_result(&history, STR("id"), result, false);
	}
	if (history_shorten(&history, 300))
		assert(history_tokens(history) <= 300);
	assert(str_is(json_string_at(history, "0.content"), "Why?"));
	jv_free(history_messages(history, protocol));
	jv_free(history);
	jv_free(turn);
}

/* libjq 1.6 leaks a few bytes on some malformed text, so it is given none. */
static jv parse(struct str text)
{
	struct scan scan = scan_begin(text);

	while (scan_next(&scan))
		;
	return scan.error ? jv_invalid()
			  : json_parse(str_slice(text, 0, scan.at));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct str bytes = {(const char *)data, size};
	jv reply = parse(bytes);

	read_questions(bytes);
	take_turn(reply, LLM_OPENAI, bytes);
	take_turn(reply, LLM_ANTHROPIC, bytes);
	jv_free(reply);
	return 0;
}
