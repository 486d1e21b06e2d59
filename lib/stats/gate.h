/* Floors on rates and ceilings on findings, for a pipeline to pass or fail. */
#ifndef CITE_STATS_GATE_H
#define CITE_STATS_GATE_H

#include "core/options.h"
#include "stats/summary.h"

struct gates;

/* From --fail-under and --fail-over, and never freed. Exits on a wrong one. */
struct gates *gates_parse(const struct option_list *floors,
			  const struct option_list *ceilings);

/*
 * Names each gate that a group of the finished tally misses, and raises the
 * exit status. Input that is empty misses every gate.
 */
void gates_check(const struct gates *gates, const struct tally *tally);

#endif
