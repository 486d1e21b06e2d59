#include "core/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "core/file.h"

#define HEADER_FORMAT "cite-tools 1 %s\n"
#define HEADER_SIZE (sizeof("cite-tools 1 \n") - 1 + 64)
#define MAX_ENTRY_SIZE ((size_t)1 << 30)

struct cache {
	char *folder;
	atomic_bool complained;
	pthread_mutex_t opening;
	/* One descriptor serves all claims: each locks a byte of this file. */
	int claims;
};

char *cache_default_root(void)
{
	const char *base = getenv("XDG_CACHE_HOME");
	const char *home = getenv("HOME");

	if (base && *base == '/')
		return xasprintf("%s/cite-tools", base);
	if (!home || !*home) {
		const struct passwd *user = getpwuid(getuid());

		if (!user)
			diag_die("no folder for the cache: set XDG_CACHE_HOME");
		home = user->pw_dir;
	}
	return xasprintf("%s/.cache/cite-tools", home);
}

struct cache *cache_open(const char *root, const char *section)
{
	struct cache *cache = xcalloc(1, sizeof(*cache));
	char *fallback = root ? NULL : cache_default_root();

	cache->folder = xasprintf("%s/%s", root ? root : fallback, section);
	cache->claims = -1;
	pthread_mutex_init(&cache->opening, NULL);
	free(fallback);
	return cache;
}

void cache_close(struct cache *cache)
{
	if (cache->claims >= 0)
		close(cache->claims);
	pthread_mutex_destroy(&cache->opening);
	free(cache->folder);
	free(cache);
}

static char *entry_path(const struct cache *cache, const struct digest *key)
{
	return xasprintf("%s/%.2s/%s", cache->folder, key->hex, key->hex + 2);
}

static struct str header_for(struct str value, char header[HEADER_SIZE + 1])
{
	struct digest digest = digest_of(value);

	snprintf(header, HEADER_SIZE + 1, HEADER_FORMAT, digest.hex);
	return (struct str){header, HEADER_SIZE};
}

bool cache_get(struct cache *cache, const struct digest *key, struct buf *value)
{
	char header[HEADER_SIZE + 1];
	char *path = entry_path(cache, key);

	value->len = 0;
	bool found = file_read(path, MAX_ENTRY_SIZE, value);
	struct str body = str_from(buf_str(value), HEADER_SIZE);

	found = found && str_equal(str_slice(buf_str(value), 0, HEADER_SIZE),
				   header_for(body, header));
	if (found)
		memmove(value->ptr, body.ptr, body.len);
	value->len = found ? body.len : 0;
	free(path);
	return found;
}

void cache_put(struct cache *cache, const struct digest *key, struct str value)
{
	char header[HEADER_SIZE + 1];
	char *path = entry_path(cache, key);
	struct str parts[] = {header_for(value, header), value};

	if (!file_replace(path, parts, COUNT(parts)) &&
	    !atomic_exchange(&cache->complained, true))
		diag_note("cannot write to the cache '%s': %s; going on "
			  "without it",
			  cache->folder, strerror(errno));
	free(path);
}

static int claims_file(struct cache *cache)
{
	pthread_mutex_lock(&cache->opening);
	if (cache->claims < 0) {
		char *path = xasprintf("%s/lock", cache->folder);

		if (file_make_parents(path))
			cache->claims =
				open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
		free(path);
	}
	int fd = cache->claims;
	pthread_mutex_unlock(&cache->opening);
	return fd;
}

static int set_lock(struct cache *cache, const struct digest *key, short type)
{
	/* The last 15 digits are an offset that fits in off_t. */
	const char *tail = key->hex + sizeof(key->hex) - 16;
	struct flock range = {
		.l_type = type,
		.l_start = strtoll(tail, NULL, 16),
		.l_len = 1,
	};

	return fcntl(claims_file(cache), F_OFD_SETLK, &range);
}

bool cache_claim(struct cache *cache, const struct digest *key)
{
	return set_lock(cache, key, F_WRLCK) == 0 || errno != EAGAIN;
}

void cache_unclaim(struct cache *cache, const struct digest *key)
{
	set_lock(cache, key, F_UNLCK);
}
