#include "fetch/volumes.h"

#include "core/utf8.h"

#define VOLUME_BYTES ((size_t)1 << 20)

static void choose_once(struct str text, const struct passage_query *query,
			size_t max_chars, struct spans *chosen)
{
	struct passage_index *index = passage_index_new(text);

	passages_choose(index, query, max_chars, chosen);
	passage_index_free(index);
}

/* Ends it after a line, or failing that after a character. */
static struct str first_volume(struct str text)
{
	if (text.len <= VOLUME_BYTES)
		return text;
	const char *half = text.ptr + VOLUME_BYTES / 2;
	const char *newline = memrchr(half, '\n', VOLUME_BYTES / 2);
	size_t end = newline ? (size_t)(newline - text.ptr) + 1 : VOLUME_BYTES;

	while (utf8_is_continuation(str_at(text, end)))
		end++;
	return str_slice(text, 0, end);
}

/* `finals` lie in the picks joined by newlines; finds them in the text. */
static void trace_back(const struct spans *picks, const struct spans *finals,
		       struct spans *chosen)
{
	size_t at = 0, next = 0;

	chosen->len = 0;
	for (size_t i = 0; i < picks->len; i++) {
		struct span pick = picks->at[i];
		size_t end = at + pick.end - pick.start;

		while (next < finals->len && finals->at[next].end <= at)
			next++;
		for (size_t j = next;
		     j < finals->len && finals->at[j].start < end; j++)
			vec_push(chosen,
				 (struct span){
					 pick.start +
						 MAX(finals->at[j].start, at) -
						 at,
					 pick.start +
						 MIN(finals->at[j].end, end) -
						 at,
				 });
		at = end + 1;
	}
}

void volumes_choose(struct str text, const struct passage_query *query,
		    size_t max_chars, struct spans *chosen)
{
	struct spans picks = {0}, found = {0};
	struct buf joined = {0};

	for (size_t at = 0; at < text.len;) {
		struct str volume = first_volume(str_from(text, at));

		choose_once(volume, query, max_chars, &found);
		for (size_t i = 0; i < found.len; i++) {
			struct span span = found.at[i];

			vec_push(&picks,
				 (struct span){at + span.start, at + span.end});
			buf_add(&joined, span_text(volume, span));
			buf_putc(&joined, '\n');
		}
		at += volume.len;
	}
	choose_once(buf_str(&joined), query, max_chars, &found);
	trace_back(&picks, &found, chosen);
	buf_release(&joined);
	vec_release(&found);
	vec_release(&picks);
}
