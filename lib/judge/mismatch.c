#include "judge/mismatch.h"

#include "core/json.h"
#include "judge/judgment.h"
#include "judge/prose.h"
#include "text/index.h"
#include "text/pattern.h"

/* A preprint and its publication are often this far apart. */
#define YEARS_ALLOWED 2

/* clang-format off */
/* Each has the part that it looks for in group 1. */
static struct pattern first_author = {
	"^\\W*(" PROSE_SURNAME ")(?:"
		",? et al\\b|"
		",(?: ?\\p{Lu}\\.)+|"
		PROSE_COAUTHORS ",? \\(?" PROSE_YEAR "\\b)"
};
static struct pattern cited_year = {
	"(?|\\((" PROSE_YEAR ")[a-z]?(?:, \\w+(?: \\d+)?)?\\)|"
	"^" PROSE_SURNAME PROSE_COAUTHORS "?, (" PROSE_YEAR ")[a-z]?(?:$|,))"
};
static struct pattern cited_title = {
	"(?|" PROSE_QUOTED "|"
	"(?:" PROSE_DATED "\\.|, " PROSE_YEAR ",) "
		"(\\p{Lu}(?:[^ .?]+ ){3,40}[^ .?]+)(?:[.?]|$))"
};
static struct pattern any_year = {"(?<!\\d)(" PROSE_YEAR ")(?!\\d)"};
/* clang-format on */

struct work {
	struct str reference, title, date;
	struct buf authors;
	struct buf all; /* every word that the page gave us */
	struct passage_index *index;
	jv found;
};

static struct str named_by(struct pattern *pattern, struct str text)
{
	struct match match;

	return pattern_find(pattern, text, 0, &match) ? match.group[1]
						      : (struct str){0};
}

/* The share of the content words of `text` that the page has. */
static double share_on_page(struct work *work, struct str text)
{
	struct words words = {0};
	double content = 0, found = 0;

	if (!work->index)
		work->index = passage_index_new(buf_str(&work->all));
	words_split(text, 0, &words);
	for (size_t i = 0; i < words.len; i++) {
		if (word_is_content(&words.at[i])) {
			content++;
			found += index_find(work->index, words.at[i].key) !=
				 INDEX_END;
		}
	}
	vec_release(&words);
	return content > 0 ? found / content : 1;
}

static void report(struct work *work, const char *field, struct str ours,
		   struct str theirs)
{
	jv reason = jv_string_fmt("the report gives the %s as “%.*s”, the page "
				  "as “%.*s”",
				  field, STR_ARG(ours), STR_ARG(theirs));

	if (!jv_is_valid(work->found))
		work->found = jv_array();
	json_append(&work->found, JSON_OBJECT({"field", jv_string(field)},
					      {"report", json_of_str(ours)},
					      {"source", json_of_str(theirs)},
					      {"reason", reason}));
}

/* A byline may name no one, or spell "Müller" as "Mueller". */
static bool names_others(const struct work *work, struct str author)
{
	static struct pattern no_one = {"(?i)\\b(?:staff|team|editor\\w*|"
					"admin\\w*|newsroom|contributors?)\\b"};
	struct str byline = buf_str(&work->authors);
	struct str ending = str_from(author, author.len - MIN(author.len, 4));

	return byline.len && !pattern_find(&no_one, byline, 0, NULL) &&
	       str_find_nocase(byline, ending) == NOT_FOUND;
}

static void compare(struct work *work)
{
	struct str author = named_by(&first_author, work->reference);
	struct str title = named_by(&cited_title, work->reference);
	struct str year = named_by(&cited_year, work->reference);
	struct str own_year = named_by(&any_year, work->date);

	if (author.len && names_others(work, author) &&
	    share_on_page(work, author) <= 0)
		report(work, "author", author, buf_str(&work->authors));
	if (title.len && work->title.len && share_on_page(work, title) < 0.5)
		report(work, "title", title, work->title);
	if (year.len && own_year.len &&
	    labs(strtol(year.ptr, NULL, 10) - strtol(own_year.ptr, NULL, 10)) >
		    YEARS_ALLOWED &&
	    share_on_page(work, year) <= 0)
		report(work, "year", year, own_year);
}

jv mismatch_find(struct record *pair)
{
	static const char *const page[] = {"source.title", "source.text", "url",
					   "source.final_url"};
	struct work work = {
		.reference = record_string(pair, "reference"),
		.title = record_string(pair, "source.title"),
		.date = record_string(pair, "source.date"),
	};

	if (!work.reference.len)
		return jv_invalid();
	authors_add(record_raw(pair, "source.authors"), &work.authors);
	buf_add(&work.all, buf_str(&work.authors));
	for (size_t i = 0; i < COUNT(page); i++) {
		buf_putc(&work.all, '\n');
		buf_add(&work.all, record_string(pair, page[i]));
	}
	compare(&work);
	passage_index_free(work.index);
	buf_release(&work.authors);
	buf_release(&work.all);
	return work.found;
}
