/* One sentence of a finished audit, with its texts read back from the spool. */
#ifndef CITE_REPORT_SENTENCE_H
#define CITE_REPORT_SENTENCE_H

#include "report/audit.h"
#include "report/citation.h"

struct sentence {
	struct str claim, context;
	VEC(struct citation) citations; /* each once, however often it came */
	struct opinion joint;
	VEC(struct record *) records; /* which hold all the texts */
};

/* AS_WRITTEN sorts the citations by marker. */
struct sentence sentence_read(const struct audit *audit,
			      const struct audit_sentence *which,
			      enum order order);
void sentence_release(struct sentence *sentence);

#endif
