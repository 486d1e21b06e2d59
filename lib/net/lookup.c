#include "net/lookup.h"

#include <math.h>
#include <netdb.h>

#include "core/clock.h"

#define STACK_BYTES ((size_t)512 << 10)

/* Guards `holders`, for a thread may outlive its client. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add_address(struct lookup *lookup, struct address address)
{
	vec_push(&lookup->addresses, address);
	lookup->public_count += address_is_public(&address);
}

static void *resolve(void *argument)
{
	struct lookup *lookup = argument;
	struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found = NULL;

	lookup->error = getaddrinfo(lookup->host, NULL, &hints, &found);
	for (const struct addrinfo *each = found; each; each = each->ai_next)
		add_address(lookup, address_of_socket(each->ai_addr));
	if (found)
		freeaddrinfo(found);

	pthread_mutex_lock(&lock);
	lookup->done = true;
	if (lookup->holders > 1)
		curl_multi_wakeup(lookup->to_wake);
	pthread_mutex_unlock(&lock);
	lookup_release(lookup);
	return NULL;
}

struct lookup *lookup_literal(const char *host)
{
	struct address address;

	if (!address_of_host(host, &address))
		return NULL;
	struct lookup *lookup = xcalloc(1, sizeof(*lookup));

	*lookup =
		(struct lookup){.began = INFINITY, .done = true, .holders = 1};
	add_address(lookup, address);
	return lookup;
}

struct lookup *lookup_start(const char *host, CURLM *to_wake)
{
	struct lookup *lookup = xcalloc(1, sizeof(*lookup));

	*lookup = (struct lookup){
		.began = clock_seconds(),
		.host = str_dup(str_of(host)),
		.to_wake = to_wake,
		.holders = 2,
	};
	pthread_attr_t small;
	pthread_t thread;

	/* Hundreds run at once, which must fit under a cap on address space. */
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_BYTES);
	if (pthread_create(&thread, &small, resolve, lookup))
		diag_die("cannot start a thread to look up %s", host);
	pthread_detach(thread);
	pthread_attr_destroy(&small);
	return lookup;
}

void lookup_release(struct lookup *lookup)
{
	if (!lookup)
		return;
	pthread_mutex_lock(&lock);
	bool last = --lookup->holders == 0;

	pthread_mutex_unlock(&lock);
	if (last) {
		vec_release(&lookup->addresses);
		free(lookup->host);
		free(lookup);
	}
}
