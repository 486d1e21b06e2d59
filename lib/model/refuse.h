#ifndef CITE_MODEL_REFUSE_H
#define CITE_MODEL_REFUSE_H

#include "core/buf.h"

/* Adds a reason to the buffer `error`, and is false. */
#define REFUSE(error, ...) (buf_printf(error, __VA_ARGS__), false)

#endif
