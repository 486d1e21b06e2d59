/*
 * The data in the page. A view is what it shows at one time: a report, or all
 * the sentences whose report's record is missing. Each is JSON of its own,
 * which the browser reads only when the view is opened.
 */
#ifndef CITE_REPORT_VIEW_H
#define CITE_REPORT_VIEW_H

#include "report/audit.h"
#include "report/overview.h"

/*
 * Writes the elements that the page's scripts read. Without an `overview` they
 * are blind, and hold nothing that the judge said.
 */
void views_write(const struct audit *audit, struct overview *overview);

#endif
