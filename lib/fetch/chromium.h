/* Chromium as a child process. */
#ifndef CITE_FETCH_CHROMIUM_H
#define CITE_FETCH_CHROMIUM_H

#include <stdbool.h>
#include <sys/types.h>

struct chromium {
	pid_t pid;
	int socket;   /* carries messages both ways, each ended by a NUL */
	int lifeline; /* it is killed when this closes, even if we were */
};

/* The program's path from PATH, for the caller to free, or NULL. */
char *chromium_find(void);

bool chromium_start(struct chromium *chromium, const char *path);

/* Waits until it and its files are gone. The caller closes the socket. */
void chromium_stop(const struct chromium *chromium);

#endif
