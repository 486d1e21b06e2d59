/*
 * What the page shows at one time: a report, or all the sentences whose
 * report's record is missing. A blind view holds nothing that the judge said.
 */
#ifndef CITE_REPORT_VIEW_H
#define CITE_REPORT_VIEW_H

#include "report/audit.h"

/* Takes the first view off `rest`, which must have a report. */
struct audit_part view_cut(struct audit_part *rest);

/* Appends the JSON that reader.js opens. */
void view_format(struct buf *out, const struct audit *audit,
		 struct audit_part part, bool blind);

/* Its name and counts, for the page's heading and list of reports. */
jv view_entry(struct audit_part part, bool blind);

/* Sets those counts alone. */
void view_set_census(jv *object, struct audit_part part);

#endif
