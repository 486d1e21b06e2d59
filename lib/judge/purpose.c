#include "judge/purpose.h"

#include "text/pattern.h"

/* clang-format off */
/* Verbs that seldom open a sentence except as an order. */
#define ORDER \
	"(?:Achieve|Add|Adopt|Apply|Assess|Avoid|Build|Choose|Co-design|" \
	"Combine|Compare|Conduct|Connect|Consider|Convert|Couple|Create|" \
	"Define|Demonstrate|Deploy|Develop|Ensure|Establish|Evaluate|Expand|" \
	"Explore|Extend|Identify|Implement|Improve|Incorporate|Integrate|" \
	"Invest|Investigate|Let|Leverage|Match|Perform|Prioriti[sz]e|Publish|" \
	"Pursue|Quantify|Reduce|Refer|Scale|See|Strengthen|Translate|Use|" \
	"Validate)"

/* Not "Build costs rose", "Use among teenagers" or "Match Group earned". */
static struct pattern order = {
	"^" ORDER " (?!(?:of|among|by|in|cases?)\\b|\\p{Lu}\\w+ \\p{Ll}+[ds] |"
	"(?:\\S+ ){0,2}(?:is|are|was|were|ha[sd]|have|can|rose|fell|grew)\\b)"
};

/* A figure, or a clause that a transition only introduces. */
static struct pattern assertion = {"\\d|\\bthat\\b|[:：] ?\\S"};

/* A heading or a label under which an order is the report's own idea. */
static struct pattern agenda = {
	"(?im)^[\\d. ]*[^.\\n]{0,60}\\b(?:recommendations|next.steps?|future|gaps|"
	"opportunities|roadmap|milestones?|prospects|action)\\b[^.\\n]{0,40}(?:$|:)"
};

static struct pattern asking = {"[?？]$"};

static struct pattern proposing = {
	"(?i)^(?:"
	"(?:we|I) (?:propose|recommend|suggest|plan|will|should)\\b(?! that)|"
	"(?:future|further) (?:work|research|studies) (?:should|could|must)|"
	"(?:an?|the) (?:\\w+ )?next step (?:is|would)|"
	"(?:success criteri\\w+|recommendations?|next steps?|action items?|"
		"open questions?)(?: \\([^()]*\\))?:|"
	"建议|未来应)"
};

static struct pattern transition = {
	"(?i)^(?:"
	"(?:th(?:is|e following|e next) (?:report|section|table|overview)|"
		"the (?:table|sections?) below) (?:will )?(?:summari[sz]|outlin|"
		"present|list|cover|examin|explor|compar|review|describ|provid)|"
	"(?:below|here) (?:is|are) |"
	"(?:we|let's|let us) (?:now|next|first) |"
	".{0,80}\\b(?:as follows|the following(?: \\w+)?|includes?)[:：]$|"
	"本报告|下表|以下是)"
};
/* clang-format on */

static bool has(struct pattern *pattern, struct str text)
{
	return pattern_find(pattern, text, 0, NULL);
}

const char *purpose_other(const struct question *question, struct str statement,
			  bool speaks_to_it)
{
	struct str claim = question->claim;

	if (has(&asking, claim))
		return "a question";
	if (has(&proposing, claim) || has(&proposing, statement))
		return "a proposal";
	if (has(&transition, claim) && !has(&assertion, claim))
		return "a transition";
	if (!has(&order, statement))
		return NULL;
	if (has(&agenda, question->context) || has(&agenda, claim))
		return "a proposal";
	return speaks_to_it || has(&assertion, statement) ? NULL
							  : "an instruction";
}
