/* STORM keeps the URLs of its markers in a file beside the report. */
#include "markdown/formats.h"

#include <errno.h>

#include "core/file.h"
#include "core/record.h"
#include "core/scan.h"

/* Where STORM's side file would be; the caller frees it. */
static char *side_file_of(const char *path)
{
	const char *slash = strrchr(path, '/'),
		   *name = slash ? slash + 1 : path;
	const char *dot = strrchr(name, '.');

	if (str_starts(str_of(name), "storm_gen_article"))
		return xasprintf("%.*surl_to_info.json", (int)(name - path),
				 path);
	return xasprintf("%.*s.url_to_info.json",
			 (int)(dot ? (size_t)(dot - path) : strlen(path)),
			 path);
}

static void supply_sources(struct document *document, const struct record *side)
{
	struct buf url = {0}, title = {0};
	struct intern described = {0};
	VEC(struct str) titles = {0};

	for (struct scan info = scan_begin(record_raw(side, "url_to_info"));
	     scan_next(&info);)
		if (intern_add(&described, info.key) == titles.len)
			vec_push(&titles, scan_path(info.value, STR("title")));
	for (struct scan index =
		     scan_begin(record_raw(side, "url_to_unified_index"));
	     scan_next(&index);) {
		size_t known = intern_find(&described, index.key);
		struct str raw =
			known < titles.len ? titles.at[known] : STR("");

		sources_supply(document, index.value,
			       scan_string(index.key, &url),
			       scan_string(raw, &title));
	}
	buf_release(&url);
	buf_release(&title);
	intern_release(&described);
	vec_release(&titles);
}

void storm_supply(struct document *document, const char *report)
{
	char *path = side_file_of(report);
	struct buf json = {0};

	if (file_read(path, (size_t)INPUT_MAX_LINE_MIB << 20, &json)) {
		struct record *side = record_parse(buf_str(&json), path, 1);

		if (side) {
			supply_sources(document, side);
			record_free(side);
		}
	} else if (errno != ENOENT && errno != ENAMETOOLONG) {
		diag_fail("%s: cannot read: %s", path, strerror(errno));
	}
	buf_release(&json);
	free(path);
}
