#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes `fd` and returns `ok`, with errno as the caller left it. */
static bool close_after(int fd, bool ok)
{
	int cause = errno;

	close(fd);
	errno = cause;
	return ok;
}

static bool read_all(int fd, size_t limit, struct buf *out)
{
	struct stat info;
	size_t start = out->len;

	if (fstat(fd, &info))
		return false;
	for (size_t expected = (size_t)info.st_size; expected <= limit;
	     expected = out->len - start) {
		size_t room = MAX(expected + 1 - (out->len - start), 4096);
		ssize_t got = read(fd, buf_reserve(out, room), room);

		if (got <= 0)
			return got == 0;
		out->len += (size_t)got;
	}
	errno = EFBIG;
	return false;
}

bool file_read(const char *path, size_t limit, struct buf *out)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd >= 0 && close_after(fd, read_all(fd, limit, out));
}

bool file_write_all(int fd, struct str bytes)
{
	while (bytes.len) {
		ssize_t put = write(fd, bytes.ptr, bytes.len);

		if (put < 0 && errno != EINTR)
			return false;
		bytes = str_from(bytes, put < 0 ? 0 : (size_t)put);
	}
	return true;
}

bool file_map(const char *path, struct str *bytes)
{
	struct stat info;
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	*bytes = (struct str){0};
	if (fd < 0)
		return false;
	if (fstat(fd, &info))
		return close_after(fd, false);
	if (!info.st_size)
		return close_after(fd, true);

	size_t size = (size_t)info.st_size;
	void *start = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

	if (start != MAP_FAILED)
		*bytes = (struct str){start, size};
	return close_after(fd, start != MAP_FAILED);
}

void file_unmap(struct str bytes)
{
	if (bytes.len)
		munmap((void *)bytes.ptr, bytes.len);
}

bool file_make_parents(const char *path)
{
	char *folder = str_dup(str_of(path));
	bool ok = true;

	for (char *end = folder; ok && *end && (end = strchr(end + 1, '/'));) {
		*end = '\0';
		ok = mkdir(folder, 0700) == 0 || errno == EEXIST;
		*end = '/';
	}
	free(folder);
	return ok;
}

static bool is_named(int fd, const char *path)
{
	struct stat opened, named;

	return fstat(fd, &opened) == 0 && stat(path, &named) == 0 &&
	       opened.st_ino == named.st_ino;
}

int file_open_locked(const char *path)
{
	const int flags = O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW;

	for (;;) {
		int fd = open(path, flags, 0600);

		if (fd < 0 && errno == ENOENT && file_make_parents(path))
			fd = open(path, flags, 0600);
		if (fd < 0)
			return -1;
		if (flock(fd, LOCK_EX)) {
			close_after(fd, false);
			return -1;
		}
		/* The holder that we waited for may have renamed it. */
		if (is_named(fd, path))
			return fd;
		close(fd);
	}
}

bool file_replace(const char *path, const struct str *parts, size_t count)
{
	char *partial = xasprintf("%s.part", path);
	int fd = file_open_locked(partial);
	/* Truncating even an empty file makes ext4 write it out on close. */
	bool ok = fd >= 0 &&
		  (lseek(fd, 0, SEEK_END) == 0 ||
		   (ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0));

	for (size_t i = 0; ok && i < count; i++)
		ok = file_write_all(fd, parts[i]);
	ok = ok && rename(partial, path) == 0;
	if (!ok && fd >= 0) {
		int cause = errno;

		unlink(partial);
		errno = cause;
	}
	free(partial);
	return fd >= 0 && close_after(fd, ok);
}
