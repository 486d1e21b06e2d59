#include "stats/grouping.h"

#include "core/json.h"
#include "core/scan.h"
#include "stats/object.h"

size_t grouping_field(const struct grouping *grouping, const char *field)
{
	for (size_t i = 0; i < grouping->field_count; i++)
		if (strcmp(grouping->fields[i], field) == 0)
			return i;
	return NOT_FOUND;
}

void grouping_init(struct grouping *grouping, const char *const *fields,
		   size_t count)
{
	*grouping = (struct grouping){0};
	for (size_t i = 0; i < count; i++) {
		if (grouping_field(grouping, fields[i]) != NOT_FOUND)
			continue;
		if (grouping->field_count == GROUPING_MAX_FIELDS)
			diag_usage("more than %d fields to group by",
				   GROUPING_MAX_FIELDS);
		grouping->fields[grouping->field_count++] = fields[i];
	}
	if (!count)
		intern_add(&grouping->keys, STR(""));
}

void grouping_release(struct grouping *grouping)
{
	intern_release(&grouping->keys);
	map_release(&grouping->spellings);
	buf_release(&grouping->key);
	buf_release(&grouping->scratch);
}

/* In the case that it was written in, without "www." or a final dot. */
static struct str host_of(struct str url)
{
	size_t start = str_find(url, STR("://")), end;

	if (start == NOT_FOUND)
		return STR("");
	start += strlen("://");
	for (end = start; !strchr("/?#\\", str_at(url, end)); end++)
		if (url.ptr[end] == '@')
			start = end + 1;

	struct str rest = str_slice(url, start, end);
	struct str host =
		str_starts(rest, "[")
			? str_slice(rest, 0, str_find(rest, STR("]")) + 1)
			: str_cut(&rest, ':');

	host.len -= str_ends(host, ".");
	return str_from(host,
			str_starts_nocase(host, "www.") ? strlen("www.") : 0);
}

static void add_field(struct grouping *grouping, const struct record *record,
		      const char *field)
{
	bool served = strcmp(field, "source.host") == 0;
	struct str raw = record_raw(record, field);
	struct buf *key = &grouping->key;
	size_t start = key->len;

	if (raw.len || !(served || strcmp(field, "host") == 0)) {
		buf_add(key, raw);
		return;
	}
	if (served)
		raw = record_raw(record, "source.final_url");
	if (scan_kind(raw) != JV_KIND_STRING)
		raw = record_raw(record, "url");

	struct str host = host_of(scan_string(raw, &grouping->scratch));

	if (host.len)
		json_quote(key, host);
	for (size_t i = start; i < key->len; i++)
		key->ptr[i] = ascii_lower(key->ptr[i]);
}

/* Gives 10.0 and 10, or "\u00e9" and "é", one spelling. `raw` is terminated. */
static void add_canonical(struct buf *out, struct str raw, struct buf *scratch)
{
	jv_kind kind = scan_kind(raw);

	if (kind == JV_KIND_STRING) {
		json_quote(out, scan_string(raw, scratch));
	} else if (kind == JV_KIND_INVALID || kind == JV_KIND_NULL) {
		buf_puts(out, "null");
	} else if (strspn(raw.ptr, "-0123456789") == raw.len) {
		buf_add(out, raw);
	} else {
		jv value = json_parse(raw);

		if (jv_is_valid(value))
			value = jv_dump_string(value, JV_PRINT_SORTED);
		buf_add(out,
			jv_is_valid(value) ? json_string_at(value, "") : raw);
		jv_free(value);
	}
}

static size_t group_of_key(struct grouping *grouping)
{
	struct str key = buf_str(&grouping->key);
	size_t *group = map_slot(&grouping->spellings, key, NOT_FOUND);

	if (*group == NOT_FOUND) {
		struct buf canonical = {0};

		while (key.len) {
			add_canonical(&canonical, str_cut(&key, '\0'),
				      &grouping->scratch);
			buf_putc(&canonical, '\0');
		}
		*group = intern_add(&grouping->keys, buf_str(&canonical));
		buf_release(&canonical);
	}
	grouping->key.len = 0;
	return *group;
}

size_t grouping_add(struct grouping *grouping, const struct record *record)
{
	for (size_t i = 0; i < grouping->field_count; i++) {
		add_field(grouping, record, grouping->fields[i]);
		buf_putc(&grouping->key, '\0');
	}
	return group_of_key(grouping);
}

size_t grouping_add_values(struct grouping *grouping, const struct str *values)
{
	for (size_t i = 0; i < grouping->field_count; i++) {
		buf_add(&grouping->key, values[i]);
		buf_putc(&grouping->key, '\0');
	}
	return group_of_key(grouping);
}

bool grouping_fits_report(const struct grouping *grouping,
			  const struct record *report)
{
	for (size_t i = 0; i < grouping->field_count; i++) {
		struct str path = str_of(grouping->fields[i]);

		if (!str_is(str_cut(&path, '.'), "meta") &&
		    !record_raw(report, grouping->fields[i]).len)
			return false;
	}
	return true;
}

struct str grouping_value(const struct grouping *grouping, size_t group,
			  size_t field)
{
	struct str key = intern_key(&grouping->keys, group);

	while (field--)
		str_cut(&key, '\0');
	return str_cut(&key, '\0');
}

size_t grouping_find_variant(const struct grouping *grouping, size_t group,
			     size_t field, struct str value)
{
	struct buf key = {0};

	for (size_t i = 0; i < grouping->field_count; i++) {
		buf_add(&key, i == field ? value
					 : grouping_value(grouping, group, i));
		buf_putc(&key, '\0');
	}

	size_t found = intern_find(&grouping->keys, buf_str(&key));

	buf_release(&key);
	return found;
}

/* Numbers by size, then the rest with "m2" before "m10", then null. */
static int order_values(struct str a, struct str b)
{
	double x = 0, y = 0;
	int rank_a = scan_number(a, &x) ? 0 : 1 + str_is(a, "null");
	int rank_b = scan_number(b, &y) ? 0 : 1 + str_is(b, "null");

	if (rank_a != rank_b)
		return rank_a - rank_b;
	return x != y ? COMPARE(x, y) : strverscmp(a.ptr, b.ptr);
}

static int order_groups(const void *a, const void *b, void *context)
{
	const struct grouping *grouping = context;
	int order = 0;

	for (size_t i = 0; i < grouping->field_count && !order; i++)
		order = order_values(
			grouping_value(grouping, *(const size_t *)a, i),
			grouping_value(grouping, *(const size_t *)b, i));
	return order;
}

size_t *grouping_order(const struct grouping *grouping)
{
	size_t count = grouping_count(grouping);
	size_t *order = xcalloc(count + 1, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), order_groups, (void *)grouping);
	return order;
}

void grouping_note_missing(const struct grouping *grouping)
{
	size_t count = grouping_count(grouping);

	for (size_t field = 0; count && field < grouping->field_count;
	     field++) {
		size_t group = 0;

		while (group < count &&
		       str_is(grouping_value(grouping, group, field), "null"))
			group++;
		if (group == count)
			diag_note("no record has the field '%s'",
				  grouping->fields[field]);
	}
}

void grouping_add_member(struct buf *object, const char *key,
			 const struct grouping *grouping, size_t group)
{
	object_open(object, key);
	for (size_t i = 0; i < grouping->field_count; i++)
		object_raw(object, grouping->fields[i],
			   grouping_value(grouping, group, i));
	object_close(object);
}

const char *grouping_title(const struct grouping *grouping, size_t field)
{
	const char *path = grouping->fields[field];

	return path + (str_starts(str_of(path), "meta.") ? strlen("meta.") : 0);
}

void grouping_add_text(struct buf *out, struct str value)
{
	struct buf scratch = {0};

	if (scan_kind(value) == JV_KIND_STRING)
		value = scan_string(value, &scratch);
	else if (str_is(value, "null"))
		value = STR("(none)");
	buf_add(out, value);
	buf_release(&scratch);
}

char *grouping_name(const struct grouping *grouping, size_t group,
		    const char *ending)
{
	struct buf name = {0};

	for (size_t i = 0; i < grouping->field_count; i++) {
		struct str value = grouping_value(grouping, group, i);
		bool speaks_for_itself =
			scan_kind(value) == JV_KIND_STRING &&
			strspn(value.ptr, "\"0123456789") < value.len;

		buf_puts(&name, i ? ", " : "");
		if (!speaks_for_itself)
			buf_printf(&name, "%s ", grouping_title(grouping, i));
		grouping_add_text(&name, value);
	}
	buf_puts(&name, name.len ? ending : "");
	return buf_detach(&name);
}
