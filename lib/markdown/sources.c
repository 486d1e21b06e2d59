#include "markdown/sources.h"

#include "markdown/document.h"
#include "markdown/urls.h"

/* The list of a side file, which outranks the report's own. */
#define SUPPLIED SIZE_MAX

static const struct source *find(const struct sources *sources,
				 const struct map *index, struct str key)
{
	size_t number = map_find(index, key);

	return number == NOT_FOUND ? NULL : &sources->all.at[number];
}

/* Keeps the first with a URL. Returns the source that the key had, or NULL. */
static const struct source *file_under(struct sources *sources,
				       struct map *index, struct str key,
				       size_t number)
{
	size_t *filed = map_slot(index, key, number);
	const struct source *earlier =
		*filed == number ? NULL : &sources->all.at[*filed];

	if (earlier && span_is_empty(earlier->url))
		*filed = number;
	return earlier;
}

static struct str key_of(struct sources *sources, size_t list, struct str label)
{
	sources->key.len = 0;
	buf_add(&sources->key, STR_OF_VALUE(list));
	buf_add(&sources->key, label);
	return buf_str(&sources->key);
}

bool sources_agree(struct document *document, struct span a, struct span b)
{
	struct sources *sources = &document->sources;

	return str_equal(
		url_page_key(document_string(document, a), &sources->key),
		url_page_key(document_string(document, b), &sources->page));
}

static void add_to_list(struct document *document, struct source source,
			struct str labels, size_t list)
{
	struct sources *sources = &document->sources;
	struct str url = document_string(document, source.url);
	size_t number = sources->all.len;

	vec_push(&sources->all, source);
	if (url.len)
		file_under(sources, &sources->by_page,
			   url_page_key(url, &sources->page), number);
	while (labels.len) {
		struct str label = str_cut(&labels, '\n');
		bool repeated =
			file_under(sources, &sources->by_list_and_label,
				   key_of(sources, list, label), number);
		const struct source *earlier =
			file_under(sources, &sources->by_label, label, number);

		sources->numbered |= url.len > 0;
		if (repeated || !earlier || !url.len ||
		    span_is_empty(earlier->url))
			continue;
		if (sources_agree(document, earlier->url, source.url))
			sources->agreements++;
		else
			sources->conflicts++;
	}
}

void sources_add(struct document *document, struct source source,
		 struct str labels)
{
	add_to_list(document, source, labels, document->sources.list_count - 1);
}

void sources_supply(struct document *document, struct str label, struct str url,
		    struct str title)
{
	struct source source = {.url = document_keep(document, url)};

	source.text = document_keep(document, title);
	add_to_list(document, source, label, SUPPLIED);
}

const struct source *sources_by_label(struct sources *sources, size_t list,
				      struct str label)
{
	const struct map *index = &sources->by_list_and_label;
	const struct source *source =
		find(sources, index, key_of(sources, SUPPLIED, label));

	list = MIN(list, sources->list_count - 1);
	if (!source)
		source = find(sources, index, key_of(sources, list, label));
	if ((source && !span_is_empty(source->url)) ||
	    sources->conflicts > sources->agreements)
		return source;
	return find(sources, &sources->by_label, label);
}

const struct source *sources_by_url(struct sources *sources, struct str url)
{
	return find(sources, &sources->by_page,
		    url_page_key(url, &sources->page));
}

void sources_release(struct sources *sources)
{
	vec_release(&sources->all);
	map_release(&sources->by_list_and_label);
	map_release(&sources->by_label);
	map_release(&sources->by_page);
	map_release(&sources->by_author);
	buf_release(&sources->key);
	buf_release(&sources->page);
}
