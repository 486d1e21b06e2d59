/* Chromium as a child process. */
#ifndef CITE_FETCH_CHROMIUM_H
#define CITE_FETCH_CHROMIUM_H

/* The program's path from PATH, for the caller to free, or NULL. */
char *chromium_find(void);

/*
 * Starts the one process. Gives a socket that carries messages both ways, each
 * ended by a NUL, for the caller to close; or -1.
 */
int chromium_start(const char *path);

/* Waits until it and its files are gone. */
void chromium_stop(void);

#endif
