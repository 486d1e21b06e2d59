/* Adds `link`: whether the cited URL works. */
#include "fetch/archive.h"
#include "fetch/fields.h"
#include "fetch/filter.h"

static bool force;
static int paper;

static const struct option_spec options[] = {
	{"force", NULL, "replace a link that a record already has",
	 .flag = &force},
	{"protocol", "default|paper",
	 "paper: a page that shows nothing does not work", .choice = &paper},
	{.table = fetch_option_table},
	{0},
};

static const struct program program = {
	"cite-linkcheck", "[FILE ...]",
	"Says whether each pair's link works: from its source, or else by "
	"retrieving the URL.",
	options, fetch_filter_libraries};

static bool wants_source(struct record *pair)
{
	if (!record_expect(pair, "source", JV_KIND_OBJECT) ||
	    (!force && fields_are_final(record_raw(pair, "link"))))
		return false;
	struct str source = record_raw(pair, "source");
	enum link_state state = fields_state(source);
	bool lacks_archive =
		archive_may_help(state) && !fields_are_final(source);

	if ((state == STATE_UNKNOWN && !record_has(pair, "source.text")) ||
	    lacks_archive)
		return true;
	fields_set_link(pair, source, paper ? "paper" : NULL);
	fetch_filter_count(state, record_string(pair, "source.detail"));
	return false;
}

static bool take_source(struct record *pair, struct source *source)
{
	struct buf raw = {0};

	fields_source(&raw, source, NULL, 1, NULL);
	fields_set_link(pair, buf_str(&raw), paper ? "paper" : NULL);
	buf_release(&raw);
	return true;
}

int main(int argc, char **argv)
{
	char **files = options_parse(&program, argc, argv);

	fetch_options.cited_page_only = true;
	return fetch_filter_run(wants_source, take_source, files);
}
