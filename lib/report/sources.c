#include "core/json.h"
#include "core/output.h"
#include "report/formats.h"

void format_sources(const struct audit *audit)
{
	struct intern written = {0};
	struct buf row = {0};

	for (size_t i = 0; i < audit->sentences.len; i++) {
		const struct audit_sentence *sentence = &audit->sentences.at[i];

		for (size_t j = 0; j < sentence->citations.len; j++) {
			const struct citation *cited =
				&sentence->citations.at[j];
			struct str rest = cited->url,
				   page = str_cut(&rest, '#');
			size_t count = intern_count(&written);

			if (!cited->blocked ||
			    intern_add(&written, page) < count)
				continue;
			row.len = 0;
			buf_puts(&row, "{\"url\": ");
			json_quote(&row, page);
			buf_puts(&row, ", \"file\": \"\"}\n");
			output_write(buf_str(&row));
		}
	}
	buf_release(&row);
	intern_release(&written);
}
