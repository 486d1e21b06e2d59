/*
 * Where a model's files are: in a folder of the user's, or at the hub, from
 * which they are downloaded once. HF_ENDPOINT and HF_TOKEN are honoured.
 */
#ifndef CITE_MODEL_FILES_H
#define CITE_MODEL_FILES_H

#include "core/buf.h"
#include "core/digest.h"

enum model_file {
	FILE_CONFIG,
	FILE_TOKENIZER,
	FILE_TENSORS,
	FILE_COUNT,
};

/* One revision of a model at the hub. A sum is empty if unknown. */
struct release {
	const char *name;
	char revision[41];
	struct digest sums[FILE_COUNT];
};

struct files {
	char *folder;
	char *version;		/* differs whenever the files' contents do */
	struct release release; /* has no name for a folder of the user's */
	bool is_pinned;		/* known to us, so known to suit */
};

/*
 * Borrows `name`. The hub is asked only for a model that is neither pinned nor
 * seen before. This and the next add the reason for a failure to `error`.
 * Release `files` in either case.
 */
bool files_find(struct files *files, const char *name, struct buf *error);
void files_release(struct files *files);

/*
 * Maps a file, after downloading it if it is missing or damaged. `bytes` starts
 * empty, and is the caller's to unmap in either case.
 */
bool files_map(const struct files *files, enum model_file which,
	       struct str *bytes, struct buf *error);

#endif
