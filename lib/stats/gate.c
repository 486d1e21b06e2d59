#include "stats/gate.h"

#include <inttypes.h>

/* A rate says little about a report of which less than this was checked. */
#define DEFAULT_COVERAGE 0.5

struct floor {
	enum scope scope;
	enum rate_kind kind;
	double least;
};

static const struct count {
	const char *name, *meaning;
	size_t offset;
} counts[] = {
	{"dead", "dead links", offsetof(struct summary, dead_urls)},
	{"contradicted", "contradicted sentences",
	 offsetof(struct summary, outcomes[OUTCOME_CONTRADICTED])},
	{"unsupported", "unsupported sentences",
	 offsetof(struct summary, outcomes[OUTCOME_UNSUPPORTED])},
	{"misattributed", "misattributed sentences",
	 offsetof(struct summary, outcomes[OUTCOME_MISATTRIBUTED])},
	{"doubtful", "doubtful sentences",
	 offsetof(struct summary, outcomes[OUTCOME_DOUBTFUL])},
	{"findings", "findings", offsetof(struct summary, findings)},
	{"new", "new findings", offsetof(struct summary, new_findings)},
};

/* The one count that needs no judge, and so no coverage. */
#define DEAD_LINKS (&counts[0])

struct ceiling {
	const struct count *count;
	uint64_t most;
};

struct gates {
	VEC(struct floor) floors;
	VEC(struct ceiling) ceilings;
};

/* Takes "link-works" and "Link Works" for "link_works". */
static bool spells(struct str given, const char *name)
{
	for (size_t i = 0; i < given.len; i++) {
		char c = ascii_lower(given.ptr[i]);

		if (!name[i] || (c == '-' || c == ' ' ? '_' : c) != name[i])
			return false;
	}
	return !name[given.len];
}

static struct floor parse_floor(const char *argument)
{
	struct str value = str_of(argument),
		   name = str_trim(str_cut(&value, '='));
	struct floor floor = {SCOPE_ALL};
	char *end;

	for (enum scope scope = SCOPE_DIRECT; scope < SCOPE_COUNT; scope++) {
		struct str rest = name;

		if (spells(str_cut(&rest, '.'), scope_name(scope))) {
			floor.scope = scope;
			name = rest;
		}
	}
	while (floor.kind < RATE_COUNT && !spells(name, rate_name(floor.kind)))
		floor.kind++;
	if (floor.kind == RATE_COUNT) {
		struct buf names = {0};

		for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
			buf_printf(&names, " %s", rate_name(kind));
		diag_usage("invalid --fail-under '%s': the rates are%s",
			   argument, buf_cstr(&names));
	}
	floor.least = strtod(value.ptr, &end);
	if (strcmp(end, "%") == 0)
		floor.least /= 100;
	else if (*end)
		floor.least = -1;
	if (end == value.ptr || !(floor.least >= 0 && floor.least <= 1))
		diag_usage("invalid --fail-under '%s': expected a value from 0 "
			   "to 1, as in %s=0.6 or %s=60%%",
			   argument, rate_name(floor.kind),
			   rate_name(floor.kind));
	return floor;
}

static struct ceiling parse_ceiling(const char *argument)
{
	struct str value = str_of(argument),
		   name = str_trim(str_cut(&value, '='));
	struct buf names = {0};

	for (size_t i = 0; i < COUNT(counts); i++) {
		if (!spells(name, counts[i].name))
			continue;
		value = str_trim(value);
		if (!value.len || strspn(value.ptr, "0123456789") != value.len)
			diag_usage("invalid --fail-over '%s': expected a whole "
				   "number, as in %s=0",
				   argument, counts[i].name);
		return (struct ceiling){&counts[i],
					strtoull(value.ptr, NULL, 10)};
	}
	for (size_t i = 0; i < COUNT(counts); i++)
		buf_printf(&names, " %s", counts[i].name);
	diag_usage("invalid --fail-over '%s': the counts are%s", argument,
		   buf_cstr(&names));
}

struct gates *gates_parse(const struct option_list *floors,
			  const struct option_list *ceilings)
{
	struct gates *gates = xcalloc(1, sizeof(*gates));
	bool needs_coverage = floors->len, has_coverage = false;

	for (size_t i = 0; i < floors->len; i++) {
		struct floor floor = parse_floor(floors->at[i]);

		has_coverage |= floor.kind == RATE_COVERAGE;
		vec_push(&gates->floors, floor);
	}
	for (size_t i = 0; i < ceilings->len; i++) {
		struct ceiling ceiling = parse_ceiling(ceilings->at[i]);

		needs_coverage |= ceiling.count != DEAD_LINKS;
		vec_push(&gates->ceilings, ceiling);
	}
	if (needs_coverage && !has_coverage)
		vec_push(&gates->floors,
			 (struct floor){SCOPE_ALL, RATE_COVERAGE,
					DEFAULT_COVERAGE});
	return gates;
}

void gates_free(struct gates *gates)
{
	vec_release(&gates->floors);
	vec_release(&gates->ceilings);
	free(gates);
}

/* Why the floor is missed, for the caller to free, or NULL. */
static char *check_floor(const struct floor *floor,
			 const struct summary *summary)
{
	const struct rate *rate = &summary->rates[floor->scope][floor->kind];
	const char *scope = scope_name(floor->scope), *dot = *scope ? "." : "";

	/* The slack is for a floor such as 70%, which is not exactly 7/10. */
	if (floor->least == 0 || rate->pooled.value >= floor->least - 1e-12)
		return NULL;
	if (!rate->n)
		return xasprintf("%s%s%s has nothing to count", scope, dot,
				 rate_name(floor->kind));
	return xasprintf("%s%s%s is %.4g (%" PRIu64 " of %" PRIu64
			 "), under %g",
			 scope, dot, rate_name(floor->kind), rate->pooled.value,
			 rate->k, rate->n, floor->least);
}

static char *check_ceiling(const struct ceiling *ceiling,
			   const struct summary *summary)
{
	uint64_t found;

	memcpy(&found, (const char *)summary + ceiling->count->offset,
	       sizeof(found));
	if (found > ceiling->most)
		return xasprintf("%s: %" PRIu64 ", with %" PRIu64 " allowed",
				 ceiling->count->meaning, found, ceiling->most);
	/* What was never looked at does not pass as sound. */
	if (ceiling->count == DEAD_LINKS && summary->urls &&
	    !summary->states[STATE_SUPPLIED] &&
	    summary->classes[LINK_UNCHECKED] == summary->pairs)
		return xasprintf("no link has been checked");
	return NULL;
}

/* Takes over `cause`, which is NULL for a gate that was passed. */
static void report_miss(const char *group, char *cause)
{
	if (!cause)
		return;
	diag_note("gate missed%s%s: %s", *group ? " by " : "", group, cause);
	diag_raise(STATUS_GATE_MISSED);
	free(cause);
}

static void check_group(const struct gates *gates,
			const struct grouping *grouping,
			const struct summary *summary)
{
	char *name = grouping_name(grouping, summary->group);

	for (size_t i = 0; i < gates->floors.len; i++)
		report_miss(name, check_floor(&gates->floors.at[i], summary));
	for (size_t i = 0; i < gates->ceilings.len; i++)
		report_miss(name,
			    check_ceiling(&gates->ceilings.at[i], summary));
	free(name);
}

void gates_check(const struct gates *gates, const struct tally *tally)
{
	if (!gates->floors.len && !gates->ceilings.len)
		return;
	if (!tally->reports.len) {
		diag_note("gate missed: the input has no pair and no report");
		diag_raise(STATUS_GATE_MISSED);
		return;
	}
	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary;

		summary_of(tally, tally->order[i], &summary);
		check_group(gates, &tally->grouping, &summary);
	}
}
