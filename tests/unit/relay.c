/* The smallest filter: shows the core to the tests with nothing else in play.
 */
#include <unistd.h>

#include "core/options.h"
#include "core/output.h"
#include "core/pool.h"
#include "core/stream.h"

static const char *copy_path;
static struct stream *stream;

static const struct option_spec options[] = {
	{"copy", "PATH", "copy this string to the field 'copy'",
	 .text = &copy_path},
	{0},
};

static const struct program program = {
	"relay", "[FILE ...]", "Passes records on, each after its 'delay'.",
	options};

static void relay(void *argument)
{
	struct record *record = argument;
	double delay = record_number(record, "delay", 0);

	if (delay > 0)
		usleep((useconds_t)(delay * 1e6));
	if (copy_path && record_expect(record, copy_path, JV_KIND_STRING))
		record_set_string(record, "copy",
				  record_string(record, copy_path));
	stream_finish(stream, record);
}

int main(int argc, char **argv)
{
	struct pool *pool = pool_new(8);

	stream = stream_open(options_parse(&program, argc, argv));
	for (struct record *record; (record = stream_next(stream));)
		pool_submit(pool, relay, record);
	pool_free(pool);
	stream_close(stream);
	return output_close();
}
