#include "core/json.h"

#include <limits.h>
#include <math.h>

jv json_parse(struct str text)
{
	jv value = text.len && text.len <= INT_MAX
			   ? jv_parse_sized(text.ptr, (int)text.len)
			   : jv_invalid();

	if (jv_is_valid(value))
		return value;
	/* Without its message, so that no invalid value needs freeing. */
	jv_free(value);
	return jv_invalid();
}

/* Gives up our count on a value that its parent keeps alive. */
static jv borrowed(jv child)
{
	bool valid = jv_is_valid(child);

	jv_free(child);
	return valid ? child : jv_invalid();
}

size_t json_length(jv array)
{
	if (jv_get_kind(array) != JV_KIND_ARRAY)
		return 0;
	return (size_t)jv_array_length(jv_copy(array));
}

jv json_item(jv array, size_t index)
{
	if (index >= json_length(array))
		return jv_invalid();
	return borrowed(jv_array_get(jv_copy(array), (int)index));
}

jv json_last(jv array)
{
	return json_item(array, json_length(array) - 1);
}

bool json_step(jv array, jv *next, jv *item)
{
	double index = jv_number_value(*next);

	*next = jv_number(index + 1);
	*item = json_item(array, (size_t)index);
	return jv_is_valid(*item);
}

jv json_at(jv root, const char *path)
{
	for (struct str rest = str_of(path); rest.len;) {
		struct str step = str_cut(&rest, '.');

		if (jv_get_kind(root) == JV_KIND_OBJECT)
			root = borrowed(jv_object_get(jv_copy(root),
						      json_of_str(step)));
		else if (ascii_is_digit(str_at(step, 0)))
			root = json_item(root, strtoul(step.ptr, NULL, 10));
		else
			return jv_invalid();
	}
	return root;
}

struct str json_string_at(jv root, const char *path)
{
	jv value = json_at(root, path);

	if (jv_get_kind(value) != JV_KIND_STRING)
		return (struct str){0};
	return (struct str){jv_string_value(value),
			    (size_t)jv_string_length_bytes(jv_copy(value))};
}

double json_number_at(jv root, const char *path, double otherwise)
{
	jv value = json_at(root, path);

	return jv_get_kind(value) == JV_KIND_NUMBER ? jv_number_value(value)
						    : otherwise;
}

int json_count_at(jv root, const char *path)
{
	double number = json_number_at(root, path, 0);

	return number >= 0 && number <= INT_MAX ? (int)number : 0;
}

bool json_true_at(jv root, const char *path)
{
	return jv_get_kind(json_at(root, path)) == JV_KIND_TRUE;
}

bool json_is(jv root, const char *path, const char *text)
{
	return str_is(json_string_at(root, path), text);
}

jv json_of_given(struct str text)
{
	return text.len ? json_of_str(text) : jv_invalid();
}

jv json_of_str(struct str text)
{
	return jv_string_sized(text.len ? text.ptr : "", (int)text.len);
}

jv json_of_rounded(double number, int places)
{
	double scale = pow(10, places);

	/* Adding zero turns -0 into 0. */
	return isnan(number) ? jv_null()
			     : jv_number(round(number * scale) / scale + 0.0);
}

void json_set(jv *object, const char *key, jv value)
{
	*object = jv_is_valid(value)
			  ? jv_object_set(*object, jv_string(key), value)
			  : jv_object_delete(*object, jv_string(key));
}

jv json_object(const struct json_member *members)
{
	jv object = jv_object();

	for (; members->key; members++)
		json_set(&object, members->key, members->value);
	return object;
}

void json_append(jv *array, jv value)
{
	if (jv_is_valid(value))
		*array = jv_array_append(*array, value);
}

void json_dump(struct buf *out, jv value)
{
	jv text = jv_dump_string(value, 0);

	buf_add(out, json_string_at(text, ""));
	jv_free(text);
}
