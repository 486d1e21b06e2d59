#include "core/output.h"
#include "core/scan.h"
#include "report/formats.h"
#include "report/sentence.h"

static void write_once(struct intern *written, struct str url)
{
	struct str page = str_cut(&url, '#');
	struct buf row = {0};

	if (intern_find(written, page) != NOT_FOUND)
		return;
	intern_add(written, page);
	buf_puts(&row, "{\"url\": ");
	json_quote(&row, page);
	buf_puts(&row, ", \"file\": \"\"}\n");
	output_write(buf_str(&row));
	buf_release(&row);
}

void format_sources(const struct audit *audit)
{
	struct intern written = {0};

	for (size_t i = 0; i < audit->sentences.len; i++) {
		struct sentence sentence = sentence_read(
			audit, &audit->sentences.at[i], WORST_FIRST);

		for (size_t j = 0; j < sentence.citations.len; j++)
			write_once(&written, sentence.citations.at[j].pair.url);
		sentence_release(&sentence);
	}
	intern_release(&written);
}
