#ifndef CITE_TEXT_LANGUAGE_H
#define CITE_TEXT_LANGUAGE_H

#include "core/str.h"

#define LANGUAGE_ENGLISH "English"

/*
 * The language of a text's opening, by its script or its commonest words, as a
 * name for a person. Equal names are the same pointer. NULL where the text is
 * too short or too bare to tell.
 */
const char *language_of(struct str text);

#endif
