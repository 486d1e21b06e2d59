#include "page/metadata.h"

#include <stdio.h>
#include <time.h>

#include "core/scan.h"
#include "core/utf8.h"
#include "page/layout.h"
#include "page/linked.h"
#include "text/pattern.h"

#define MAX_AUTHORS 50
#define MAX_NAME_BYTES 200
#define MAX_TITLE_CHARS 500

/* Names of meta elements, the most trustworthy first. */
static const char *const author_names[] = {"citation_author", "dc.creator",
					   "dcterms.creator", "author",
					   "article:author",  "parsely-author"};
static const char *const date_names[] = {"citation_publication_date",
					 "citation_date",
					 "citation_online_date",
					 "article:published_time",
					 "datepublished",
					 "dc.date.issued",
					 "dcterms.issued",
					 "dc.date",
					 "dcterms.date",
					 "prism.publicationdate",
					 "parsely-pub-date",
					 "pubdate",
					 "publishdate",
					 "date"};

static char *title_from(struct str html)
{
	return layout_phrase(utf8_head(html, MAX_TITLE_CHARS));
}

static char *title_of(const struct sifted *sifted, struct str headline)
{
	struct str social = sifted_meta(sifted, "og:title");
	struct str title = sifted_meta(sifted, "citation_title");

	if (!title.len)
		title = sifted_meta(sifted, "dc.title");
	if (!title.len)
		title = str_trim(sifted->title);
	/* It leaves out the site's name, unless that is all that it has. */
	if (!title.len ||
	    (social.len * 2 > title.len && str_find(title, social) == 0))
		title = social;
	if (title.len)
		return title_from(title);
	return headline.len ? str_dup(utf8_head(headline, MAX_TITLE_CHARS))
			    : NULL;
}

static void add_author(struct page *page, struct str html)
{
	struct str known = buf_str(&page->authors);

	if (html.len > MAX_NAME_BYTES || str_starts(html, "http"))
		return;
	char *name = layout_phrase(html);
	bool is_new = name != NULL;

	for (size_t count = 1; known.len && is_new; count++)
		is_new = count < MAX_AUTHORS &&
			 !str_is(str_cut(&known, '\n'), name);
	if (is_new)
		buf_printf(&page->authors, "%s\n", name);
	free(name);
}

/* `raw` is a name or a person. */
static void add_linked_author(struct page *page, struct str raw)
{
	struct buf scratch = {0};

	if (scan_kind(raw) == JV_KIND_OBJECT)
		raw = scan_path(raw, STR("name"));
	add_author(page, scan_string(raw, &scratch));
	buf_release(&scratch);
}

static void read_authors(const struct sifted *sifted, struct page *page)
{
	for (size_t n = 0; n < COUNT(author_names) && !page->authors.len; n++) {
		struct str name = str_of(author_names[n]);

		for (size_t i = 0; i < sifted->metas.len; i++)
			if (str_equal_nocase(sifted->metas.at[i].name, name))
				add_author(page, sifted->metas.at[i].content);
	}
	if (page->authors.len)
		return;
	struct str raw = linked_value(sifted, "author");

	if (scan_kind(raw) != JV_KIND_ARRAY)
		add_linked_author(page, raw);
	else
		for (struct scan scan = scan_begin(raw); scan_next(&scan);)
			add_linked_author(page, scan.value);
}

/* Only a date that starts with its year is the same in every country. */
static char *date_from(struct str text)
{
	static const struct {
		const char *pattern;
		size_t length; /* of as much of YYYY-MM-DD as it gives */
	} forms[] = {
		{"%Y %m %d", 10}, {"%Y %b %d", 10}, {"%Y %m", 7},
		{"%Y %b", 7},	  {"%Y", 4},
	};
	char spaced[32], date[16];

	snprintf(spaced, sizeof(spaced), "%.*s", STR_ARG(text));
	for (char *c = spaced; (c = strpbrk(c, "-/."));)
		*c = ' ';
	for (size_t i = 0; i < COUNT(forms); i++) {
		struct tm day = {0};
		const char *end = strptime(spaced, forms[i].pattern, &day);

		if (end && !ascii_is_digit(*end) &&
		    day.tm_year + 1900 >= 1450 && day.tm_year + 1900 <= 2200 &&
		    strftime(date, sizeof(date), "%F", &day))
			return str_dup((struct str){date, forms[i].length});
	}
	return NULL;
}

/* Of several, any may be a comment's or another article's. */
static struct str only_time(const struct sifted *sifted)
{
	struct str first = sifted_meta(sifted, "time");

	for (size_t i = 0; i < sifted->metas.len; i++)
		if (str_is(sifted->metas.at[i].name, "time") &&
		    !str_equal(sifted->metas.at[i].content, first))
			return (struct str){0};
	return first;
}

static char *date_of(const struct sifted *sifted)
{
	char *date = NULL;

	for (size_t i = 0; i < COUNT(date_names) && !date; i++)
		date = date_from(str_trim(sifted_meta(sifted, date_names[i])));
	if (!date)
		date = date_from(
			str_from(linked_value(sifted, "datePublished"), 1));
	return date ? date : date_from(only_time(sifted));
}

void metadata_read(const struct sifted *sifted, struct str headline,
		   struct page *page)
{
	page->title = title_of(sifted, headline);
	page->date = date_of(sifted);
	read_authors(sifted, page);
}

void metadata_read_pdf(struct str head, struct page *page)
{
	/* Programs fill the title in with the name of their own file. */
	static struct pattern file_name = {
		"(?i)^Microsoft Word - |^untitled$|.\\.(...|docx|indd)$"};
	struct sifted sifted;

	sift(head, &sifted);
	if (!pattern_find(&file_name, sifted.title, 0, NULL))
		page->title = title_from(sifted.title);
	for (struct str names = sifted_meta(&sifted, "author"); names.len;) {
		size_t end = MIN(str_find(names, STR("; ")), names.len);

		add_author(page, str_slice(names, 0, end));
		names = str_from(names, end + 1);
	}
	sifted_release(&sifted);
}
