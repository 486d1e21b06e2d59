/* Pages that a browser has saved as a single file. */
#ifndef CITE_PAGE_MHTML_H
#define CITE_PAGE_MHTML_H

#include "core/buf.h"

/* Whether `body` is such a file. If so, appends the bytes of its page. */
bool mhtml_unpack(struct str body, struct buf *page);

#endif
