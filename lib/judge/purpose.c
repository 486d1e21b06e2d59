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
#define NOT_AS_A_NOUN \
	"(?!(?:of|is|are|was|were|has|have|can|cases?|" \
	"\\p{Lu}\\w+ (?:is|was|has))\\b)"

static struct pattern order = {"^" ORDER " " NOT_AS_A_NOUN};

/* A heading or a label under which an order is the report's own idea. */
static struct pattern agenda = {
	"(?im)^[\\d. ]*[^.\\n]{0,60}\\b(?:recommendations|next.steps?|future|gaps|"
	"opportunities|roadmap|milestones?|prospects|action)\\b[^.\\n]{0,40}(?:$|:)"
};

static struct {
	struct pattern pattern;
	const char *purpose;
} purposes[] = {
	{{"[?？]$"}, "a question"},
	{{"(?i)^(?:"
		"(?:we|I) (?:propose|recommend|suggest|plan|will|should)\\b|"
		"(?:future|further) (?:work|research|studies) "
			"(?:should|could|must)|"
		"(?:an?|the) (?:\\w+ )?next step (?:is|would)|"
		"(?:success criteri\\w+|recommendations?|next steps?|goal|"
			"action(?: items?)?|open questions?|proposal|why now)"
			"(?: \\([^()]*\\))?:|"
		"建议|未来应"
	  ")"},
	 "a proposal"},
	{{"(?i)^(?:"
		"(?:th(?:is|e following|e next) (?:report|section|table|"
			"overview)|the (?:table|sections?) below) (?:will )?"
			"(?:summari[sz]|outlin|present|list|cover|examin|"
			"explor|compar|review|describ|provid)|"
		"(?:below|here) (?:is|are) |"
		"(?:we|let's|let us) (?:now|next|first) |"
		"\\D{0,80}\\b(?:as follows|the following(?: \\w+)?|includes?)"
			"[:：]$|"
		"本报告|下表|以下是"
	  ")"},
	 "a transition"},
};
/* clang-format on */

const char *purpose_other(const struct question *question, struct str statement,
			  bool supports)
{
	for (size_t i = 0; i < COUNT(purposes); i++)
		if (pattern_find(&purposes[i].pattern, question->claim, 0,
				 NULL) ||
		    pattern_find(&purposes[i].pattern, statement, 0, NULL))
			return purposes[i].purpose;
	if (!pattern_find(&order, statement, 0, NULL))
		return NULL;
	if (pattern_find(&agenda, question->context, 0, NULL) ||
	    pattern_find(&agenda, question->claim, 0, NULL))
		return "a proposal";
	return supports ? NULL : "an instruction";
}
