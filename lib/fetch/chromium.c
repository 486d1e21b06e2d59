#include "fetch/chromium.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/buf.h"

#define COMMANDS_FD 3
#define EVENTS_FD 4
#define SEND_SECONDS 10

/*
 * The shell outlives us to tidy up. Its input is the lifeline, and the FIFO
 * ends with the last process of Chromium, after which nothing writes files.
 * TMPDIR is relative because a socket's path has to be short.
 */
static const char launcher[] =
	"home=$(mktemp -d) && cd \"$home\" && home=$PWD || exit\n"
	"mkfifo alive\n"
	"unset XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME\n"
	"HOME=$home TMPDIR=. \"$@\" --user-data-dir=\"$home/profile\" >alive "
	"&\n"
	"exec 3>&- 4>&- 5<alive\n"
	"read -r _\n"
	"kill -KILL $!\n"
	"wait\n"
	"timeout 2 cat <&5\n"
	"rm -rf \"$home\"\n"
	"kill -KILL 0\n";

static const char *const flags[] = {
	"--headless",
	"--remote-debugging-pipe",
	/* No name or address resolves, so no socket of its own connects. */
	"--host-resolver-rules=MAP * ~NOTFOUND",
	"--no-proxy-server",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--disable-quic",
	"--disable-features=MediaRouter,WebRtcHideLocalIpsWithMdns",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-extensions",
	"--disable-gpu",
	"--js-flags=--max-old-space-size=512",
	"--mute-audio",
	"--no-first-run",
	"--no-startup-window",
	"--password-store=basic",
};

static pid_t pid;
static int held_lifeline; /* when it closes, even by our death, Chromium dies */

char *chromium_find(void)
{
	static const char *const names[] = {"chromium", "chromium-browser",
					    "google-chrome"};

	for (size_t i = 0; i < COUNT(names); i++) {
		for (struct str rest = str_of(getenv("PATH")); rest.len;) {
			struct str folder = str_cut(&rest, ':');
			char *path =
				xasprintf("%.*s/%s", STR_ARG(folder), names[i]);

			if (*path == '/' && access(path, X_OK) == 0)
				return path;
			free(path);
		}
	}
	return NULL;
}

static bool spawn(const char *path, int socket, int lifeline)
{
	const char *argv[COUNT(flags) + 7] = {"sh", "-c", launcher, "sh", path};
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;

	memcpy(argv + 5, flags, sizeof(flags));
	/* It will not start as root with its sandbox on. */
	argv[COUNT(flags) + 5] = geteuid() == 0 ? "--no-sandbox" : NULL;
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, lifeline, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, socket, COMMANDS_FD);
	posix_spawn_file_actions_adddup2(&files, socket, EVENTS_FD);
	for (int fd = STDOUT_FILENO; fd < COMMANDS_FD; fd++)
		posix_spawn_file_actions_addopen(&files, fd, "/dev/null",
						 O_RDWR, 0);
	posix_spawn_file_actions_addclosefrom_np(&files, EVENTS_FD + 1);
	/* In a group of its own, an interrupt does not stop it tidying up. */
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
	int failed = posix_spawn(&pid, "/bin/sh", &files, &attributes,
				 (char *const *)argv, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&files);
	return !failed;
}

int chromium_start(const char *path)
{
	struct timeval patience = {.tv_sec = SEND_SECONDS};
	int sockets[2] = {-1, -1}, lifeline[2] = {-1, -1};
	bool started =
		!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) &&
		!pipe2(lifeline, O_CLOEXEC) &&
		spawn(path, sockets[0], lifeline[0]);

	for (int end = 0; end < (started ? 1 : 2); end++) {
		close(sockets[end]);
		close(lifeline[end]);
	}
	if (!started)
		return -1;
	held_lifeline = lifeline[1];
	setsockopt(sockets[1], SOL_SOCKET, SO_SNDTIMEO, &patience,
		   sizeof(patience));
	return sockets[1];
}

void chromium_stop(void)
{
	close(held_lifeline);
	waitpid(pid, NULL, 0);
}
