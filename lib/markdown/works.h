/* Text that points at a source and says nothing about the world. */
#ifndef CITE_MARKDOWN_WORKS_H
#define CITE_MARKDOWN_WORKS_H

#include "markdown/document.h"

/* Whether it is a heading such as "References" or "参考文献：". */
bool works_is_list_title(struct str text);

/* Whether it is the header of a table's column of citations. */
bool works_is_source_column(struct str header);

/* Whether it ends as "Data source" and "资料来源" do. */
bool works_ends_in_source(struct str text);

/* Whether it ends as "Source: 3, 4" does. */
bool works_is_numbered_note(struct str text);

/* These move over what only introduces citations: "see also", "Source: ". */
size_t works_skip_pointers(struct str text, size_t at);
size_t works_skip_pointers_back(struct str text, size_t at);

/* Whether it has tokens and no words but pointers: "(Source: [3][4])". */
bool works_only_cites(struct str text);

/* Whether that part of the text only gives a work's URL, link or identifier. */
bool works_is_address(const struct document *document, struct span part);

/* Whether that part of the text is a title, perhaps with authors and date. */
bool works_is_title(const struct document *document, struct span part);

/* Whether it is such a title with a link, URL or identifier, and no more. */
bool works_names_one(const struct document *document, struct span part);

/* The start of a line, as far as it only names a work; else nothing. */
struct span works_leading(const struct document *document, struct span line);

#endif
