#include "judge/claim.h"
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

static struct {
	struct pattern pattern;
	const char *purpose;
} purposes[] = {
	{{"[?？]$"}, "a question"},
	{{"^" ORDER " " NOT_AS_A_NOUN}, "an instruction or a proposal"},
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

const char *claim_other_purpose(struct str claim, struct str statement)
{
	for (size_t i = 0; i < COUNT(purposes); i++)
		if (pattern_find(&purposes[i].pattern, claim, 0, NULL) ||
		    pattern_find(&purposes[i].pattern, statement, 0, NULL))
			return purposes[i].purpose;
	return NULL;
}
