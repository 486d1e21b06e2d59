/* Inside the client: libcurl's callbacks for the bytes of a reply. */
#ifndef CITE_NET_RECEIVE_H
#define CITE_NET_RECEIVE_H

#include <stddef.h>

/* `argument` is the job. */
size_t receive_header(void *bytes, size_t one, size_t size, void *argument);
size_t receive_body(void *bytes, size_t one, size_t size, void *argument);

#endif
