#include "report/finding.h"

const struct kind_spec kind_specs[KIND_COUNT] = {
	[KIND_CONTRADICTED] =
		{"contradicted", "the source says otherwise",
		 "the source may say otherwise",
		 "Correct the sentence to agree with the source."},
	[KIND_REJECTED] = {"rejected", "a reviewer found no support", NULL,
			   "Correct the sentence, or cite another source."},
	[KIND_OFF_TOPIC] = {"off-topic", "the source is about something else",
			    "the source may be about something else",
			    "Cite a source on the sentence's subject."},
	[KIND_ABSENT] = {"absent", "the source does not say this",
			 "the source may not say this",
			 "Cite a source that says it, or remove it."},
	[KIND_UNSUPPORTED] = {"unsupported", "the source does not support this",
			      "the source may not support this",
			      "Compare the sentence with the source."},
	[KIND_PARTIAL] = {"partial", "the source says only part of this",
			  "the source may say only part of this",
			  "Cite a source for the rest, or remove the rest."},
	[KIND_DEAD] = {"dead-link", "dead link", NULL,
		       "Find where the page has gone, or whether it existed."},
	[KIND_DEAD_BESIDE_SUPPORT] = {"dead-extra-link",
				      "dead link, though other sources agree",
				      NULL, "Repair the link, or remove it."},
	[KIND_MISATTRIBUTED] = {"misattributed",
				"the page may not be the work that is named",
				NULL, "Check the author, title and year."},
	[KIND_DISPUTED] = {"disputed", "its sources disagree", NULL,
			   "Decide which source is right, or say that they "
			   "differ."},
	[KIND_NO_URL] = {"no-url", "the citation leads nowhere", NULL,
			 "Give the citation a URL."},
	[KIND_BLOCKED] = {"blocked", "the site blocks us", NULL,
			  "Open the page yourself, or save it and supply it "
			  "with --sources."},
	[KIND_UNREACHABLE] = {"unreachable", "the site could not be reached",
			      NULL, "Run the audit again later."},
	[KIND_UNREAD] = {"unread", "the source could not be read", NULL,
			 "Open the page yourself."},
	[KIND_PART_READ] =
		{"part-read", "only part of the source could be read", NULL,
		 "Look in the full text, or supply it with --sources."},
	[KIND_UNJUDGED] =
		{"unjudged", "not judged", NULL,
		 "Run all the sentence's records through cite-judge."},
	[KIND_UNCONFIRMED] = {"unconfirmed",
			      "not found in the source cited nearby", NULL,
			      "Give the sentence a citation of its own."},
	[KIND_UNCITED] = {"uncited-figure", "a figure with no source", NULL,
			  "Cite a source for the figure."},
	[KIND_SUPPORTED] = {"supported", "the source says this"},
	[KIND_ACCEPTED] = {"accepted", "a reviewer found support"},
	[KIND_JOINT] = {"joint", "its sources say this between them"},
	[KIND_NOT_A_CLAIM] = {"not-a-claim", "nothing to check"},
};

/* The kind is the one to give when no citation suggests a closer one. */
static const struct finding by_outcome[OUTCOME_COUNT] = {
	[OUTCOME_CONTRADICTED] = {LEVEL_WRONG, KIND_CONTRADICTED},
	[OUTCOME_DEAD] = {LEVEL_WRONG, KIND_DEAD},
	[OUTCOME_UNSUPPORTED] = {LEVEL_WRONG, KIND_UNSUPPORTED},
	[OUTCOME_MISATTRIBUTED] = {LEVEL_DOUBTFUL, KIND_MISATTRIBUTED},
	[OUTCOME_DOUBTFUL] = {LEVEL_DOUBTFUL, KIND_UNSUPPORTED},
	[OUTCOME_UNCONFIRMED] = {LEVEL_UNCITED, KIND_UNCONFIRMED},
	[OUTCOME_UNCHECKED] = {LEVEL_UNCHECKED, KIND_UNJUDGED},
	[OUTCOME_SUPPORTED] = {LEVEL_SUPPORTED, KIND_JOINT},
	[OUTCOME_NOT_A_CLAIM] = {LEVEL_SKIPPED, KIND_NOT_A_CLAIM},
};

const char *const level_names[LEVEL_COUNT] = {
	[LEVEL_WRONG] = "wrong",	 [LEVEL_DOUBTFUL] = "doubtful",
	[LEVEL_UNCHECKED] = "unchecked", [LEVEL_UNCITED] = "uncited",
	[LEVEL_SUPPORTED] = "supported", [LEVEL_SKIPPED] = "skipped",
};

static bool is_hedged(struct finding finding)
{
	return finding.level == LEVEL_DOUBTFUL &&
	       kind_specs[finding.kind].hedged;
}

const char *finding_title(struct finding finding)
{
	return is_hedged(finding) ? kind_specs[finding.kind].hedged
				  : kind_specs[finding.kind].title;
}

const char *finding_advice(struct finding finding)
{
	return is_hedged(finding)
		       ? "The judge is not sure. Compare the two yourself."
		       : kind_specs[finding.kind].advice;
}

int finding_compare(struct finding a, struct finding b)
{
	if (a.level != b.level)
		return (int)a.level - (int)b.level;
	return (int)a.kind - (int)b.kind;
}

static enum kind why_it_fails(const struct pair *pair)
{
	if (pair->fact.reviewed)
		return KIND_REJECTED;
	if (pair->fact.verdict == VERDICT_CONTRADICTED)
		return KIND_CONTRADICTED;
	if (pair->relevance.score == 0)
		return KIND_OFF_TOPIC;
	if (pair->fact.verdict == VERDICT_ABSENT)
		return KIND_ABSENT;
	return pair->fact.verdict == VERDICT_PARTIAL ? KIND_PARTIAL
						     : KIND_UNSUPPORTED;
}

static enum kind why_unchecked(const struct pair *pair)
{
	if (!pair->url.len || pair->state == STATE_NO_URL)
		return KIND_NO_URL;
	if (pair->fact.verdict == VERDICT_ERROR)
		return KIND_UNJUDGED;
	if (state_class(pair->state) == LINK_BLOCKED)
		return KIND_BLOCKED;
	if (state_class(pair->state) == LINK_UNREACHABLE)
		return KIND_UNREACHABLE;
	if (pair->fact.verdict == VERDICT_UNKNOWN && pair_was_readable(pair))
		return KIND_UNJUDGED;
	return KIND_UNREAD;
}

struct finding finding_of_pair(struct pair pair)
{
	pair.siblings = 1;
	pair.joint = (struct answer){.score = SCORE_NULL};

	enum outcome outcome = outcome_of(outcome_signs(&pair));
	struct finding finding = by_outcome[outcome];

	if (finding.kind == KIND_UNSUPPORTED || outcome == OUTCOME_CONTRADICTED)
		finding.kind = why_it_fails(&pair);
	else if (outcome == OUTCOME_UNCHECKED)
		finding.kind = why_unchecked(&pair);
	else if (outcome == OUTCOME_SUPPORTED)
		finding.kind =
			pair.fact.reviewed ? KIND_ACCEPTED : KIND_SUPPORTED;
	return finding;
}

void causes_add(struct causes *causes, struct finding citation)
{
	uint8_t *worst = &causes->worst[citation.level];

	*worst = (uint8_t)MAX(*worst, KIND_COUNT - citation.kind);
}

/* Whether the citation's kind says more closely what the sentence's does. */
static bool is_cause(struct finding citation, struct finding sentence)
{
	if (sentence.kind == KIND_UNSUPPORTED)
		return citation.kind <= KIND_PARTIAL;
	return (sentence.kind == KIND_UNJUDGED ||
		sentence.kind == KIND_JOINT) &&
	       sentence.level == citation.level;
}

struct finding finding_of_sentence(unsigned signs, struct causes causes)
{
	enum outcome outcome = outcome_of(signs);
	struct finding finding = by_outcome[outcome];

	if (outcome_score(signs) == 1 && outcome == OUTCOME_DEAD)
		finding.kind = KIND_DEAD_BESIDE_SUPPORT;
	if (outcome_score(signs) == 1 && outcome == OUTCOME_DOUBTFUL)
		finding.kind = KIND_DISPUTED;
	for (enum level level = 0; level < LEVEL_COUNT; level++) {
		struct finding citation = {level,
					   KIND_COUNT - causes.worst[level]};

		if (causes.worst[level] && is_cause(citation, finding))
			return (struct finding){finding.level, citation.kind};
	}
	return finding;
}
