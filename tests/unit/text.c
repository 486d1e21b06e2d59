/* Shows lib/text to the tests: what it makes of each `claim` and `text`. */
#include "core/json.h"
#include "core/options.h"
#include "core/output.h"
#include "core/record.h"
#include "text/language.h"
#include "text/passages.h"
#include "text/quantities.h"

static const struct program program = {
	"text", "[FILE ...]", "Adds 'language', 'unstated' and 'passages'.",
	(const struct option_spec[]){{0}}};

static jv unstated_figures(struct str claim, struct str text)
{
	struct quantities claimed = {0}, stated = {0};
	jv list = jv_array();

	quantities_find(claim, &claimed);
	quantities_find(text, &stated);
	for (size_t i = 0; i < claimed.len; i++)
		if (!quantities_bear_out(&stated, &claimed.at[i]))
			list = jv_array_append(
				list, json_of_str(span_text(
					      claim, claimed.at[i].span)));
	vec_release(&claimed);
	vec_release(&stated);
	return list;
}

static jv passages(struct str claim, struct str text, size_t max_chars)
{
	struct passage_index *index = passage_index_new(text);
	struct spans spans = {0};
	jv list = jv_array();

	passages_choose(index, &(struct passage_query){claim}, max_chars,
			&spans);
	for (size_t i = 0; i < spans.len; i++)
		list = jv_array_append(
			list, json_of_str(span_text(text, spans.at[i])));
	vec_release(&spans);
	passage_index_free(index);
	return list;
}

int main(int argc, char **argv)
{
	struct input input;

	input_init(&input, options_parse(&program, argc, argv));
	for (struct record *record; (record = record_read(&input));) {
		struct str claim = record_string(record, "claim");
		struct str text = record_string(record, "text");
		size_t max_chars = (size_t)record_number(record, "max", 5000);

		record_set_string(record, "language",
				  str_of(language_of(claim)));
		record_set(record, "unstated", unstated_figures(claim, text));
		record_set(record, "passages",
			   passages(claim, text, max_chars));
		record_write(record);
		record_free(record);
	}
	input_release(&input);
	return output_close();
}
