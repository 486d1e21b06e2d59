#include "text/units.h"

#include <pthread.h>

#include "core/intern.h"
#include "core/utf8.h"

#define LONGEST_NAME 20

static const char percent[] = "percent";

/*
 * A measure that begins with "$" is money. Rates of exchange are not known.
 * A name with a capital holds only as spelled, and outranks the others.
 */
static const struct unit units[] = {
	{"|%|％|percent|per cent|pct|per-cent|prozent|pour cent|por ciento|",
	 percent, 1},
	{"|percentage point|percentage points|pp|个百分点|", "points", 1},
	{"|basis point|basis points|bps|bp|", "points", 0.01},
	{"|$|dollar|dollars|", "$dollar", 1},
	{"|us$|usd|us dollars|美元|", "$dollar of the US", 1},
	{"|a$|aud|australian dollars|", "$dollar of Australia", 1},
	{"|c$|cad|canadian dollars|", "$dollar of Canada", 1},
	{"|cent|cents|", "$dollar", 0.01},
	{"|€|eur|euro|euros|欧元|", "$euro", 1},
	{"|£|gbp|英镑|", "$pound", 1},
	{"|¥|￥|", "$y", 1},
	{"|yen|jpy|日元|", "$yen", 1},
	{"|yuan|rmb|cny|元|", "$yuan", 1},
	{"|₹|inr|rs|rupee|rupees|", "$rupee", 1},
	{"|nm|nanometre|nanometres|nanometer|nanometers|纳米|", "length", 1e-9},
	{"|µm|μm|micron|microns|micrometres|micrometers|", "length", 1e-6},
	{"|mm|millimetre|millimetres|millimeter|millimeters|毫米|", "length",
	 1e-3},
	{"|cm|centimetre|centimetres|centimeter|centimeters|厘米|", "length",
	 0.01},
	{"|m|metre|metres|meter|meters|米|", "length", 1},
	{"|km|kilometre|kilometres|kilometer|kilometers|公里|千米|", "length",
	 1e3},
	{"|inch|inches|", "length", 0.0254},
	{"|ft|foot|feet|", "length", 0.3048},
	{"|yd|yard|yards|", "length", 0.9144},
	{"|mi|mile|miles|英里|", "length", 1609.344},
	{"|m²|m2|square metres|square meters|平方米|", "area", 1},
	{"|km²|km2|sq km|square kilometres|square kilometers|平方公里|", "area",
	 1e6},
	{"|sq ft|square feet|square-foot|square foot|", "area", 0.092903},
	{"|sq mi|square miles|", "area", 2589988},
	{"|ha|hectare|hectares|公顷|", "area", 1e4},
	{"|acre|acres|", "area", 4046.856},
	{"|ml|millilitres|milliliters|毫升|", "volume", 1e-3},
	{"|l|litre|litres|liter|liters|", "volume", 1},
	{"|gallon|gallons|", "volume", 3.78541},
	{"|µg|μg|mcg|micrograms|", "mass", 1e-9},
	{"|mg|milligram|milligrams|毫克|", "mass", 1e-6},
	{"|g|gram|grams|克|", "mass", 1e-3},
	{"|kg|kilo|kilos|kilogram|kilograms|公斤|千克|", "mass", 1},
	{"|ton|tons|tonne|tonnes|metric tons|吨|", "mass", 1e3},
	{"|oz|ounce|ounces|", "mass", 0.0283495},
	{"|lb|lbs|", "mass", 0.453592},
	{"|ns|nanoseconds|", "time", 1e-9},
	{"|µs|μs|microseconds|", "time", 1e-6},
	{"|ms|millisecond|milliseconds|", "time", 1e-3},
	{"|s|sec|second|seconds|秒|", "time", 1},
	{"|min|mins|minute|minutes|分钟|", "time", 60},
	{"|h|hr|hrs|hour|hours|小时|", "time", 3600},
	{"|day|days|天|", "time", 86400},
	{"|week|weeks|", "time", 604800},
	{"|month|months|个月|", "time", 2629800},
	{"|yr|yrs|year|years|", "time", 31557600},
	{"|decade|decades|", "time", 315576000},
	{"|km/h|kph|kmph|kilometres per hour|kilometers per hour|", "speed", 1},
	{"|mph|miles per hour|miles an hour|", "speed", 1.609344},
	{"|m/s|metres per second|meters per second|", "speed", 3.6},
	{"|°c|° c|℃|degrees celsius|degrees c|摄氏度|", "temperature", 1},
	{"|°f|° f|℉|degrees fahrenheit|degrees f|", "temperature", 5.0 / 9,
	 -160.0 / 9},
	{"|mW|milliwatt|milliwatts|", "power", 1e-3},
	{"|w|watt|watts|", "power", 1},
	{"|kw|kilowatt|kilowatts|", "power", 1e3},
	{"|mw|megawatt|megawatts|", "power", 1e6},
	{"|gw|gigawatt|gigawatts|", "power", 1e9},
	{"|tw|terawatt|terawatts|", "power", 1e12},
	{"|kwh|kilowatt-hours|kilowatt hours|", "energy", 1e3},
	{"|mwh|megawatt-hours|megawatt hours|", "energy", 1e6},
	{"|gwh|gigawatt-hours|gigawatt hours|", "energy", 1e9},
	{"|twh|terawatt-hours|terawatt hours|", "energy", 1e12},
	{"|kb|KBps|kilobytes|", "data", 1e3},
	{"|mb|MBps|megabytes|", "data", 1e6},
	{"|gb|GBps|gigabytes|", "data", 1e9},
	{"|Kb/s|kbps|kbit|kilobit|kilobits|", "data", 1e3 / 8},
	{"|Mb/s|mbps|mbit|megabit|megabits|", "data", 1e6 / 8},
	{"|Gb/s|gbps|gbit|gigabit|gigabits|", "data", 1e9 / 8},
	{"|tb|terabytes|", "data", 1e12},
	{"|hz|hertz|", "frequency", 1},
	{"|khz|", "frequency", 1e3},
	{"|mhz|", "frequency", 1e6},
	{"|ghz|", "frequency", 1e9},
};

static const struct unit scales[] = {
	{"|hundred|百|", NULL, 1e2},
	{"|thousand|k|千|", NULL, 1e3},
	{"|万|", NULL, 1e4},
	{"|lakh|lakhs|", NULL, 1e5},
	{"|million|millions|mn|mln|mil|m|mio|millionen|millones|百万|", NULL,
	 1e6},
	{"|crore|crores|千万|", NULL, 1e7},
	{"|亿|", NULL, 1e8},
	{"|billion|billions|bn|b|mrd|milliarden|milliards|十亿|", NULL, 1e9},
	{"|trillion|trillions|tn|trn|t|万亿|", NULL, 1e12},
};

/* From each name to its row. */
static struct map unit_rows, scale_rows;

static void learn(struct map *rows, const struct unit *table, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (struct str rest = str_of(table[i].names + 1); rest.len;)
			map_slot(rows, str_cut(&rest, '|'), i);
}

static void learn_names(void)
{
	learn(&unit_rows, units, COUNT(units));
	learn(&scale_rows, scales, COUNT(scales));
}

static const struct unit *longest(const struct unit *table,
				  const struct map *rows, struct str text,
				  size_t *length)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	char lowered[LONGEST_NAME];

	pthread_once(&once, learn_names);
	*length = MIN(text.len, LONGEST_NAME);
	for (size_t i = 0; i < *length; i++)
		lowered[i] = ascii_lower(text.ptr[i]);
	for (; *length; --*length) {
		char last = text.ptr[*length - 1], next = str_at(text, *length);

		if (last == ' ' || utf8_is_continuation(next) ||
		    (ascii_is_alnum(last) && ascii_is_alpha(next)))
			continue;

		size_t row = map_find(rows, str_slice(text, 0, *length));

		if (row == NOT_FOUND)
			row = map_find(rows, (struct str){lowered, *length});
		if (row != NOT_FOUND)
			return &table[row];
	}
	return NULL;
}

const struct unit *unit_at(struct str text, size_t *length)
{
	return longest(units, &unit_rows, text, length);
}

double scale_at(struct str text, bool is_money, size_t *length)
{
	const struct unit *scale = longest(scales, &scale_rows, text, length);
	size_t unit_length;

	/* "5 m" is five metres, 千米 a kilometre and "5 B.C." a year. */
	if (scale && !is_money &&
	    (str_starts(text, "B.C") ||
	     (*text.ptr != 'M' && unit_at(text, &unit_length) &&
	      unit_length >= *length))) {
		*length = 0;
		return 1;
	}
	return scale ? scale->factor : 1;
}

bool unit_is_money(const struct unit *unit)
{
	return unit && *unit->measure == '$';
}

bool unit_is_percent(const struct unit *unit)
{
	return unit && unit->measure == percent;
}
