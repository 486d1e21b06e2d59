/* Finding the reports in files of Markdown or JSON, and extracting each. */
#ifndef CITE_MARKDOWN_INTAKE_H
#define CITE_MARKDOWN_INTAKE_H

#include "core/record.h"

struct intake_settings {
	const char *field; /* a dotted path, or NULL for the usual ones */
	const struct record *meta; /* added to every report's */
	bool backward;
};

/* Writes the records of the input's current file. Failures are reported. */
void intake_file(struct input *input, const struct intake_settings *settings);

#endif
