/* Judging a stream of records, and each sentence against all its sources. */
#ifndef CITE_JUDGE_JOINT_H
#define CITE_JUDGE_JOINT_H

#include "core/stream.h"
#include "judge/pairs.h"

/*
 * Reads the stream to its end and starts the work on every record; closing the
 * stream waits for it. With `jointly`, the pairs of a sentence that has several
 * also get `joint`, which is null unless they all come side by side.
 */
void judge_stream(const struct judging *judging, struct stream *stream,
		  bool jointly);

#endif
