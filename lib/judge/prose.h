/* Pieces of patterns for how reports name the works that they cite. */
#ifndef CITE_JUDGE_PROSE_H
#define CITE_JUDGE_PROSE_H

#define PROSE_YEAR "(?:19|20)\\d\\d"
#define PROSE_SURNAME "\\p{Lu}[\\p{L}'’-]+"

#define PROSE_NAME "\\p{Lu}[\\p{L}\\d&.-]*(?<!\\.)"
#define PROSE_NAMES PROSE_NAME "(?: (?:of |de |van |von )?" PROSE_NAME "){0,4}"

/* What follows a first author: " et al.", " & Jones", ", Li, and Ho". */
#define PROSE_COAUTHORS                                                        \
	"(?:,? et al\\.?| and colleagues|(?:(?:, (?:and |& )?| and | & "       \
	")" PROSE_SURNAME "){1,6})"

/* "(2014)", "(2024/2025 listing)" */
#define PROSE_DATED "\\(" PROSE_YEAR "[^()]{0,16}\\)"

/* Words in quotation marks that are long enough to be a title, as a group. */
#define PROSE_QUOTED "[“\"](\\p{Lu}[^“”\" ]*(?: [^“”\" ]+){2,40})[”\"]"

#endif
