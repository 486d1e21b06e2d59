#include "report/citation.h"

#include "core/scan.h"
#include "core/utf8.h"
#include "report/links.h"

struct opinion opinion_read(struct store *store, struct str raw)
{
	struct buf scratch = {0};
	struct opinion opinion = {
		store_text(store, scan_string(scan_path(raw, STR("reason")),
					      &scratch)),
		store_list(store, scan_path(raw, STR("evidence"))),
		store_list(store, scan_path(raw, STR("differs.claim"))),
		store_list(store, scan_path(raw, STR("differs.source"))),
	};

	buf_release(&scratch);
	return opinion;
}

static struct str first_of(struct record *record, const char *path,
			   const char *other_path)
{
	struct str text = record_string(record, path);

	return text.len ? text : record_string(record, other_path);
}

static void add_state(struct buf *out, struct record *record,
		      enum link_state state)
{
	struct str detail = first_of(record, "link.detail", "source.detail");
	double status =
		record_number(record, "link.status",
			      record_number(record, "source.status", 0));

	buf_add(out, detail.len ? detail : str_of(state_meaning(state)));
	if (!detail.len && status >= 400)
		buf_printf(out, " (status %.0f)", status);
}

static void add_reason(struct buf *out, struct record *record,
		       const struct pair *pair, enum kind kind)
{
	struct str judged = record_string(record, "fact.reason");
	bool was_read = pair->state == STATE_OK ||
			pair->state == STATE_SUPPLIED ||
			pair->state == STATE_UNKNOWN;

	if (pair->fact.reviewed && kind != KIND_DEAD)
		buf_puts(out, pair->fact.score ? "labelled as supported"
					       : "labelled as not supported");
	else if (kind == KIND_OFF_TOPIC)
		buf_add(out,
			first_of(record, "relevance.reason", "fact.reason"));
	else if (kind == KIND_DEAD ||
		 (!was_read && pair->fact.score == SCORE_NULL))
		add_state(out, record, pair->state);
	else
		buf_add(out, judged);
}

/* What the Wayback Machine had of a dead link, where it was asked. */
static void describe_archive(struct buf *out, struct record *record)
{
	struct str state = record_string(record, "source.archive.state");
	struct str reason = record_string(record, "fact.reason");

	if (str_is(state, "never_seen"))
		buf_puts(out, "the web archive never saw this page");
	if (!str_is(state, "found"))
		return;
	buf_printf(out, "archived at %.*s",
		   STR_ARG(record_string(record, "source.archive.url")));
	if (record_has(record, "fact.score") && reason.len)
		buf_printf(out, " (there, %.*s)", STR_ARG(reason));
}

static struct strings read_notes(struct store *store, struct record *record,
				 const struct pair *pair)
{
	struct string_builder notes = {0};
	struct buf scratch = {0};

	for (struct scan scan = scan_begin(record_raw(record, "mismatch"));
	     pair->mismatch && scan_next(&scan);)
		store_push(store, &notes,
			   scan_string(scan_path(scan.value, STR("reason")),
				       &scratch));
	scratch.len = 0;
	describe_archive(&scratch, record);
	store_push(store, &notes, buf_str(&scratch));
	if (pair->unseen)
		store_push(store, &notes,
			   STR("the report's writer never saw this URL"));
	if (pair->inferred)
		store_push(store, &notes,
			   STR("the citation is inferred from one nearby"));
	buf_release(&scratch);
	return store_take(store, &notes);
}

/* The page of a PDF that a quote is on, or 0. Newlines join the passages. */
static unsigned page_of(struct record *record, struct str quote)
{
	struct str spans = record_raw(record, "source.spans");

	if (!quote.len || str_find(spans, STR("\"page\"")) == NOT_FOUND)
		return 0;

	struct str text = record_string(record, "source.text");
	size_t at = str_find(text, quote);
	double left = (double)utf8_count(str_slice(text, 0, at));

	for (struct scan scan = scan_begin(spans);
	     at != NOT_FOUND && scan_next(&scan);) {
		double start = 0, end = 0, page = 0;

		scan_number(scan_path(scan.value, STR("start")), &start);
		scan_number(scan_path(scan.value, STR("end")), &end);
		scan_number(scan_path(scan.value, STR("page")), &page);
		left -= end - start + 1;
		if (left < 0)
			return page > 0 && page < 1e6 ? (unsigned)page : 0;
	}
	return 0;
}

/* `source` may know better than `link` why a page went unread. */
static struct finding finding_of_record(struct record *record,
					const struct pair *pair)
{
	struct finding finding = finding_of_pair(*pair);
	enum link_state state =
		state_from_name(record_string(record, "source.state"));

	if (finding.kind != KIND_UNREAD)
		return finding;
	if (state_class(state) == LINK_BLOCKED)
		finding.kind = KIND_BLOCKED;
	else if (record_has(record, "source.partial"))
		finding.kind = KIND_PART_READ;
	return finding;
}

/* Where the text that was judged came from. */
static struct str url_read(struct record *record, const struct pair *pair)
{
	struct str copy = record_string(record, "source.archive.url");

	if (!copy.len)
		copy = record_string(record, "source.full_text_url");
	return link_is_web(copy) ? copy : pair->url;
}

struct citation citation_read(struct store *store, struct record *record,
			      const struct pair *pair)
{
	struct buf text = {0};
	struct citation citation = {
		.id = store_text(store, pair->id),
		.url = store_text(store, pair->url),
		.marker = store_field(store, record, "marker"),
		.title = store_text(
			store, first_of(record, "source.title", "reference")),
		.finding = finding_of_record(record, pair),
		.opinion = opinion_read(store, record_raw(record, "fact")),
		.notes = read_notes(store, record, pair),
		.p = pair->fact.p,
	};
	struct strings evidence = citation.opinion.evidence;
	struct str quote = evidence.len ? evidence.at[0] : STR("");

	citation.blocked = citation.finding.kind == KIND_BLOCKED ||
			   citation.finding.kind == KIND_PART_READ ||
			   pair->state == STATE_NEEDS_JS;
	add_reason(&text, record, pair, citation.finding.kind);
	citation.opinion.reason = store_text(store, buf_str(&text));
	text.len = 0;
	link_to_passage(&text, url_read(record, pair), quote,
			page_of(record, quote));
	citation.link = store_text(store, buf_str(&text));
	buf_release(&text);
	return citation;
}

int citation_compare(const void *a, const void *b)
{
	const struct citation *x = a, *y = b;
	int order = finding_compare(x->finding, y->finding);

	if (!order)
		order = store_compare(x->marker, y->marker);
	if (!order)
		order = store_compare(x->url, y->url);
	return order ? order : store_compare(x->id, y->id);
}
