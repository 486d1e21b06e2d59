/* The calls on a record that need libjq, which other programs need not load. */
#include "core/json.h"
#include "core/record.h"

jv record_get(const struct record *record, const char *path)
{
	return json_parse(record_raw(record, path));
}

bool record_expect(const struct record *record, const char *path, jv_kind kind)
{
	jv_kind found = record_kind(record, path);

	if (found == kind || found == JV_KIND_INVALID || found == JV_KIND_NULL)
		return true;
	record_fail(record, "wrong type for '%s': expected %s, found %s", path,
		    jv_kind_name(kind), jv_kind_name(found));
	return false;
}

void record_set(struct record *record, const char *key, jv consumed)
{
	struct buf value = {0};

	json_dump(&value, consumed);
	record_set_raw(record, key, buf_str(&value));
	buf_release(&value);
}
