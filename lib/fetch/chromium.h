/* Chromium as a child process. */
#ifndef CITE_FETCH_CHROMIUM_H
#define CITE_FETCH_CHROMIUM_H

#include <stdbool.h>
#include <sys/types.h>

struct chromium {
	pid_t pid;  /* 0 when it is not running */
	int socket; /* carries messages both ways, each ended by a NUL */
};

/* The program's path from PATH, for the caller to free, or NULL. */
char *chromium_find(void);

bool chromium_start(struct chromium *chromium, const char *path);

/* Ends it and all its children, and waits. The caller closes the socket. */
void chromium_stop(struct chromium *chromium);

#endif
