#include "report/citation.h"

#include "core/scan.h"
#include "core/utf8.h"
#include "report/links.h"

/* Adds a trimmed `text` to a list, unless it is blank. */
static void push(struct buf *list, struct str text)
{
	text = str_trim(text);
	while (text.len) {
		buf_add(list, str_cut(&text, '\0'));
		buf_putc(list, text.len ? ' ' : '\0');
	}
}

/* Adds the strings in a raw array, or those at `path` in each of its items. */
static void push_all(struct buf *list, struct str raw, struct str path)
{
	struct buf scratch = {0};

	for (struct scan scan = scan_begin(raw); scan_next(&scan);)
		push(list, scan_string(path.len ? scan_path(scan.value, path)
						: scan.value,
				       &scratch));
	buf_release(&scratch);
}

static struct str list_at(struct record *record, struct str raw,
			  const char *key)
{
	struct buf list = {0};

	push_all(&list, scan_path(raw, str_of(key)), STR(""));
	return list.len ? record_keep(record, &list) : STR("");
}

struct opinion opinion_read(struct record *record, const char *field)
{
	struct str raw = record_raw(record, field);
	struct str differs = scan_path(raw, STR("differs"));
	struct buf escaped = {0};
	struct str reason =
		scan_string(scan_path(raw, STR("reason")), &escaped);

	return (struct opinion){
		.reason = escaped.ptr ? record_keep(record, &escaped) : reason,
		.evidence = list_at(record, raw, "evidence"),
		.claim_words = list_at(record, differs, "claim"),
		.source_words = list_at(record, differs, "source"),
	};
}

static struct str first_of(struct record *record, const char *path,
			   const char *other_path)
{
	struct str text = record_string(record, path);

	return text.len ? text : record_string(record, other_path);
}

static struct str state_in_words(struct record *record, enum link_state state)
{
	struct str detail = first_of(record, "link.detail", "source.detail");
	double status =
		record_number(record, "link.status",
			      record_number(record, "source.status", 0));
	struct buf text = {0};

	buf_add(&text, detail.len ? detail : str_of(state_meaning(state)));
	if (!detail.len && status >= 400)
		buf_printf(&text, " (status %.0f)", status);
	return record_keep(record, &text);
}

/* The judge's reason, unless the finding has another. */
static struct str reason_of(const struct citation *citation)
{
	const struct pair *pair = &citation->pair;
	enum kind kind = citation->finding.kind;

	if (pair->fact.reviewed && kind != KIND_DEAD)
		return pair->fact.score ? STR("labelled as supported")
					: STR("labelled as not supported");
	if (kind == KIND_OFF_TOPIC)
		return first_of(citation->record, "relevance.reason",
				"fact.reason");
	if (kind == KIND_DEAD ||
	    (!pair_was_readable(pair) && pair->fact.score == SCORE_NULL))
		return state_in_words(citation->record, pair->state);
	return citation->opinion.reason;
}

/* What the Wayback Machine had of a dead link, where it was asked. */
static void note_archive(struct buf *notes, struct record *record)
{
	struct str state = record_string(record, "source.archive.state");

	if (str_is(state, "never_seen"))
		push(notes, STR("the web archive never saw this page"));
	if (!str_is(state, "found"))
		return;

	struct str reason = record_string(record, "fact.reason");

	buf_printf(notes, "archived at %.*s",
		   STR_ARG(record_string(record, "source.archive.url")));
	if (record_has(record, "fact.score") && reason.len)
		buf_printf(notes, " (there, %.*s)", STR_ARG(reason));
	buf_putc(notes, '\0');
}

static struct str read_notes(struct record *record, const struct pair *pair)
{
	struct buf notes = {0};

	if (pair->mismatch)
		push_all(&notes, record_raw(record, "mismatch"), STR("reason"));
	note_archive(&notes, record);
	if (pair->unseen)
		push(&notes, STR("the report's writer never saw this URL"));
	if (pair->inferred)
		push(&notes, STR("the citation is inferred from one nearby"));
	return notes.len ? record_keep(record, &notes) : STR("");
}

/* `source` may know better than `link` why a page went unread. */
struct finding citation_finding(struct record *record, const struct pair *pair)
{
	struct finding finding = finding_of_pair(*pair);

	if (finding.kind != KIND_UNREAD)
		return finding;
	if (state_class(state_from_name(
		    record_string(record, "source.state"))) == LINK_BLOCKED)
		finding.kind = KIND_BLOCKED;
	else if (record_has(record, "source.partial"))
		finding.kind = KIND_PART_READ;
	return finding;
}

bool citation_is_blocked(struct finding finding, const struct pair *pair)
{
	return finding.kind == KIND_BLOCKED || finding.kind == KIND_PART_READ ||
	       pair->state == STATE_NEEDS_JS;
}

struct citation citation_read(struct record *record, const struct pair *pair)
{
	struct str marker = record_string(record, "marker");
	struct buf order = {0};

	buf_printf(&order, "%.*s\1%.*s\1%.*s", STR_ARG(marker),
		   STR_ARG(pair->url), STR_ARG(pair->id));

	struct citation citation = {
		record,
		*pair,
		.name = pair->url.len ? pair->url : marker,
		.order = record_keep(record, &order).ptr,
		.finding = citation_finding(record, pair),
		.opinion = opinion_read(record, "fact"),
		.notes = read_notes(record, pair),
	};

	citation.opinion.reason = reason_of(&citation);
	return citation;
}

struct str citation_title(const struct citation *citation)
{
	return first_of(citation->record, "source.title", "reference");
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

void citation_add_link(struct buf *out, const struct citation *citation)
{
	struct str quote = opinion_first_quote(citation->opinion);
	/* The text that was judged may have come from a copy. */
	struct str copy = first_of(citation->record, "source.archive.url",
				   "source.full_text_url");

	link_to_passage(out, link_is_web(copy) ? copy : citation->pair.url,
			quote, page_of(citation->record, quote));
}
