#include "stats/object.h"

#include <math.h>

#include "core/output.h"
#include "core/scan.h"

static void add_key(struct buf *out, const char *key)
{
	char last = str_at(buf_str(out), out->len - 1);

	if (last != '{' && last != '[')
		buf_putc(out, last ? ',' : '{');
	if (!key)
		return;
	json_quote(out, str_of(key));
	buf_putc(out, ':');
}

void object_raw(struct buf *out, const char *key, struct str raw)
{
	add_key(out, key);
	buf_add(out, raw);
}

void object_text(struct buf *out, const char *key, struct str text)
{
	add_key(out, key);
	json_quote(out, text);
}

void object_flag(struct buf *out, const char *key, bool flag)
{
	object_raw(out, key, flag ? STR("true") : STR("false"));
}

void object_count(struct buf *out, const char *key, uint64_t count)
{
	add_key(out, key);
	buf_add_number(out, count);
}

void object_number(struct buf *out, const char *key, double number)
{
	/* Adding zero turns -0 into 0. */
	double rounded = round(number * 1e12) / 1e12 + 0.0;

	add_key(out, key);
	if (isfinite(rounded))
		buf_printf(out, "%.15g", rounded);
	else
		buf_puts(out, "null");
}

void object_interval(struct buf *out, const char *key, struct estimate estimate)
{
	add_key(out, key);
	if (isnan(estimate.low))
		buf_puts(out, "null");
	else
		buf_printf(out, "[%g,%g]",
			   floor(estimate.low * 1e4 + 1e-9) / 1e4 + 0.0,
			   ceil(estimate.high * 1e4 - 1e-9) / 1e4 + 0.0);
}

void object_open(struct buf *out, const char *key)
{
	object_raw(out, key, STR("{"));
}

void object_close(struct buf *out)
{
	buf_putc(out, '}');
}

void object_open_list(struct buf *out, const char *key)
{
	object_raw(out, key, STR("["));
}

void object_close_list(struct buf *out)
{
	buf_putc(out, ']');
}

void object_write(struct buf *out)
{
	buf_puts(out, "}\n");
	output_write(buf_str(out));
	buf_release(out);
}
