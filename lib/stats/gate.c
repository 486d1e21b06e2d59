#include "stats/gate.h"

#include <inttypes.h>

/* A rate says little about a report of which less than this was checked. */
#define DEFAULT_COVERAGE 0.5

#define OUTCOME_AT(outcome) offsetof(struct summary, parts[BY_OUTCOME][outcome])

static const struct count {
	const char *name, *meaning;
	size_t offset;
} counts[] = {
	{"dead", "dead links", offsetof(struct summary, dead_urls)},
	{"contradicted", "contradicted sentences",
	 OUTCOME_AT(OUTCOME_CONTRADICTED)},
	{"unsupported", "unsupported sentences",
	 OUTCOME_AT(OUTCOME_UNSUPPORTED)},
	{"misattributed", "misattributed sentences",
	 OUTCOME_AT(OUTCOME_MISATTRIBUTED)},
	{"doubtful", "doubtful sentences", OUTCOME_AT(OUTCOME_DOUBTFUL)},
	{"findings", "findings", offsetof(struct summary, findings)},
	{"new", "new findings", offsetof(struct summary, new_findings)},
};

/* The one count that needs no judge, and so no coverage. */
#define DEAD_LINKS (&counts[0])

struct floor {
	enum scope scope;
	enum rate_kind kind;
	double least;
};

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
	given = str_trim(given);
	for (size_t i = 0; i < given.len; i++) {
		char c = ascii_lower(given.ptr[i]);

		if (!name[i] || (c == '-' || c == ' ' ? '_' : c) != name[i])
			return false;
	}
	return !name[given.len];
}

/* Exits unless `given` spells one of the names, which end with NULL. */
static unsigned choose(struct str given, const char *const *names,
		       const char *noun, const char *option,
		       const char *argument)
{
	struct buf all = {0};

	for (unsigned i = 0; names[i]; i++)
		if (spells(given, names[i]))
			return i;
	while (*names)
		buf_printf(&all, " %s", *names++);
	diag_usage("invalid %s '%s': the %s are%s", option, argument, noun,
		   buf_cstr(&all));
}

static struct floor parse_floor(const char *argument)
{
	struct str value = str_of(argument), name = str_cut(&value, '=');
	const char *names[RATE_COUNT + 1] = {0};
	struct floor floor = {SCOPE_ALL};
	char *end;

	for (enum scope scope = SCOPE_DIRECT; scope < SCOPE_COUNT; scope++) {
		struct str rest = name;

		if (spells(str_cut(&rest, '.'), scope_names[scope])) {
			floor.scope = scope;
			name = rest;
		}
	}
	for (enum rate_kind kind = 0; kind < RATE_COUNT; kind++)
		names[kind] = rate_specs[kind].name;
	floor.kind = choose(name, names, "rates", "--fail-under", argument);
	floor.least = strtod(value.ptr, &end);
	if (strcmp(end, "%") == 0)
		floor.least /= 100;
	else if (*end)
		floor.least = -1;
	if (end == value.ptr || !(floor.least >= 0 && floor.least <= 1))
		diag_usage("invalid --fail-under '%s': expected a value from 0 "
			   "to 1, as in %s=0.6 or %s=60%%",
			   argument, names[floor.kind], names[floor.kind]);
	return floor;
}

static struct ceiling parse_ceiling(const char *argument)
{
	struct str value = str_of(argument), name = str_cut(&value, '=');
	const char *names[COUNT(counts) + 1] = {0};

	for (size_t i = 0; i < COUNT(counts); i++)
		names[i] = counts[i].name;

	const struct count *count =
		&counts[choose(name, names, "counts", "--fail-over", argument)];

	value = str_trim(value);
	if (!value.len || strspn(value.ptr, "0123456789") != value.len)
		diag_usage("invalid --fail-over '%s': expected a whole number, "
			   "as in %s=0",
			   argument, count->name);
	return (struct ceiling){count, strtoull(value.ptr, NULL, 10)};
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

/* `group` is its name and a colon, or "". Frees `cause`. */
static void miss(const char *group, char *cause)
{
	diag_note("gate missed%s%s%s", *group ? " by " : ": ", group, cause);
	diag_raise(STATUS_GATE_MISSED);
	free(cause);
}

static void check_floor(struct floor floor, const struct summary *summary,
			const char *group)
{
	const struct rate *rate = &summary->rates[floor.scope][floor.kind];
	const char *scope = scope_names[floor.scope], *dot = *scope ? "." : "";
	const char *name = rate_specs[floor.kind].name;

	/* The slack is for a floor such as 70%, which is not exactly 7/10. */
	if (floor.least == 0 || rate->pooled.value >= floor.least - 1e-12)
		return;
	if (rate->n)
		miss(group, xasprintf("%s%s%s is %.4g (%" PRIu64 " of %" PRIu64
				      "), under %g",
				      scope, dot, name, rate->pooled.value,
				      rate->k, rate->n, floor.least));
	else
		miss(group, xasprintf("%s%s%s has nothing to count", scope, dot,
				      name));
}

static void check_ceiling(struct ceiling ceiling, const struct summary *summary,
			  const char *group)
{
	/* One group among others may well cite nothing. */
	bool needs_links =
		ceiling.count == DEAD_LINKS && (summary->urls || !*group);
	uint64_t found;

	memcpy(&found, (const char *)summary + ceiling.count->offset,
	       sizeof(found));
	if (found > ceiling.most)
		miss(group,
		     xasprintf("%s: %" PRIu64 ", with %" PRIu64 " allowed",
			       ceiling.count->meaning, found, ceiling.most));
	/* What was never looked at does not pass as sound. */
	else if (needs_links &&
		 !summary->parts[BY_LINK_STATE][STATE_SUPPLIED] &&
		 summary->parts[BY_LINK_CLASS][LINK_UNCHECKED] ==
			 summary->pairs)
		miss(group, xasprintf("no link has been checked"));
}

void gates_check(const struct gates *gates, const struct tally *tally)
{
	if (!gates->floors.len && !gates->ceilings.len)
		return;
	if (!tally->reports.len) {
		miss("", xasprintf("the input has no pair and no report"));
		return;
	}
	for (size_t i = 0; i < tally->groups.len; i++) {
		struct summary summary = summary_of(tally, tally->order[i]);
		char *name =
			grouping_name(&tally->grouping, summary.group, ": ");

		for (size_t j = 0; j < gates->floors.len; j++)
			check_floor(gates->floors.at[j], &summary, name);
		for (size_t j = 0; j < gates->ceilings.len; j++)
			check_ceiling(gates->ceilings.at[j], &summary, name);
		free(name);
	}
}
