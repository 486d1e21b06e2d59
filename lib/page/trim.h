/* Settling the edges of the main text, line by line. */
#ifndef CITE_PAGE_TRIM_H
#define CITE_PAGE_TRIM_H

#include "page/content.h"

/* Revises `uses`, and fills in the rest of `content`. */
void content_trim(const struct layout *layout, struct content *content);

#endif
