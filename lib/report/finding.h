/*
 * What a reader is told of a sentence or a citation. stats/outcome.h decides;
 * this puts the decision into words.
 */
#ifndef CITE_REPORT_FINDING_H
#define CITE_REPORT_FINDING_H

#include "stats/outcome.h"

/* How much it matters, worst first. */
enum level {
	LEVEL_WRONG,
	LEVEL_DOUBTFUL,
	LEVEL_UNCHECKED,
	LEVEL_UNCITED,
	LEVEL_SUPPORTED,
	LEVEL_SKIPPED,
	LEVEL_COUNT,
};

extern const char *const level_names[LEVEL_COUNT];

/* What the matter is. Within a level, worst first. */
enum kind {
	KIND_CONTRADICTED,
	KIND_REJECTED,
	KIND_OFF_TOPIC,
	KIND_ABSENT,
	KIND_UNSUPPORTED,
	KIND_PARTIAL,
	KIND_DEAD,
	KIND_DEAD_BESIDE_SUPPORT,
	KIND_MISATTRIBUTED,
	KIND_DISPUTED,
	KIND_NO_URL,
	KIND_BLOCKED,
	KIND_UNREACHABLE,
	KIND_UNREAD,
	KIND_PART_READ,
	KIND_UNJUDGED,
	KIND_UNCONFIRMED,
	KIND_UNCITED,
	KIND_SUPPORTED,
	KIND_ACCEPTED,
	KIND_JOINT,
	KIND_NOT_A_CLAIM,
	KIND_COUNT,
};

extern const struct kind_spec {
	const char *name; /* which others store, such as "dead-link" */
	const char *title, *hedged;
	const char *advice; /* NULL where there is nothing to do */
} kind_specs[KIND_COUNT];

struct finding {
	enum level level;
	enum kind kind;
};

/* Of one citation, as if its sentence had no other. */
struct finding finding_of_pair(struct pair pair);

/* The findings of a sentence's citations. All zeroes is none. */
struct causes {
	uint8_t worst[LEVEL_COUNT]; /* how far its kind is from KIND_COUNT */
};

void causes_add(struct causes *causes, struct finding citation);

/* Of a sentence with these signs. */
struct finding finding_of_sentence(unsigned signs, struct causes causes);

/* A few words, which hedge where the finding is doubtful. */
const char *finding_title(struct finding finding);

/* Its kind's advice, hedged likewise. */
const char *finding_advice(struct finding finding);

/* Negative where `a` is the worse. */
int finding_compare(struct finding a, struct finding b);

#endif
