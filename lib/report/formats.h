/* The forms that a finished audit takes on standard output. */
#ifndef CITE_REPORT_FORMATS_H
#define CITE_REPORT_FORMATS_H

#include "core/terminal.h"
#include "report/audit.h"
#include "report/overview.h"

/*
 * Findings at `level` or worse, from an audit that is WORST_FIRST. With `brief`
 * there is one line for each.
 */
void format_text(const struct audit *audit, struct terminal *terminal,
		 enum level level, bool brief);
void format_sarif(const struct audit *audit, enum level level);

/* The URLs of an audit that has KEEP_BLOCKED, for cite-fetch --sources. */
void format_sources(const struct audit *audit);

/*
 * The review page, which shows the reports if the audit has KEEP_ALL. Without
 * an `overview` it is blind, and holds nothing that the judge said.
 */
void format_html(const struct audit *audit, struct overview *overview);

/* The part of it that its scripts read. */
void format_html_data(const struct audit *audit, struct overview *overview);

#endif
