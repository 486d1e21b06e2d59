/* A URL as a link or a redirect's target, and a body in each coding. */
#include "fetch/excerpt.h"
#include "net/address.h"
#include "net/decoder.h"
#include "net/url.h"

#define MAX_STEPS 64

#include "fuzz.h"

static void check_url(const char *base, struct str text)
{
	struct url url, again;
	struct address address;
	const char *why;

	if (url_parse(&url, base, text, &why) != STATE_OK)
		return;
	for (const char *c = url.text; *c; c++)
		assert(*c > ' ' && *c <= '~' && *c != '#');
	/* libcurl reads the text anew, and must find the host that we checked.
	 */
	if (url_parse(&again, NULL, str_of(url.text), &why) == STATE_OK)
		assert(url_same_origin(&url, &again));
	if (address_of_host(url.host, &address))
		address_in_range(&address, text);
	url_release(&again);
	url_release(&url);
}

static void decode(const char *coding, struct str body)
{
	struct decoder *decoder = decoder_new(str_of(coding));
	struct str plain;

	for (int step = 0; body.len && step < MAX_STEPS; step++)
		if (decoder_run(decoder, &body, &plain) != DECODING_FULL)
			break;
	decoder_free(decoder);
}

void fuzz(struct str bytes)
{
	struct buf hint = {0};

	check_url(NULL, bytes);
	check_url("https://example.org/a/b?c", bytes);
	excerpt_hint(&hint, bytes);
	buf_release(&hint);
	decode("br", bytes);
	decode("gzip", bytes);
	decode("zstd", bytes);
}
