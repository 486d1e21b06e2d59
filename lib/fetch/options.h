/* The options of every program that retrieves pages; see cite-fetch(1). */
#ifndef CITE_FETCH_OPTIONS_H
#define CITE_FETCH_OPTIONS_H

#include "core/options.h"

enum render_choice {
	RENDER_AUTO,
	RENDER_NEVER,
	RENDER_ALWAYS,
};

struct fetch_options {
	bool allow_private, archive, offline;
	const char *archive_url, *cache, *user_agent, *witness;
	struct option_list sources;
	int render;
	long max_bytes, per_host, retries;
	double max_age, timeout;

	/* The program's to set: an abstract is not followed to its work. */
	bool cited_page_only;
};

/* Holds the defaults, until the table's rows are parsed into it. */
extern struct fetch_options fetch_options;
extern const struct option_spec fetch_option_table[];

/* Exits as for wrong usage where a value will not do. */
void fetch_options_check(void);

#endif
