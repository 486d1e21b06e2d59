#include "net/decoder.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include "core/diag.h"
#include "core/mem.h"
#include "text/wordlist.h"

#define GZIP_OR_ZLIB (MAX_WBITS + 32)
#define BARE_DEFLATE (-MAX_WBITS)
/* RFC 9659 holds HTTP to a window of 8 MB. */
#define ZSTD_WINDOW_BITS 23

struct decoder {
	/* Reads from `in`, and sets `made`. */
	enum decoding (*step)(struct decoder *decoder, struct str *in);
	z_stream zlib;
	BrotliDecoderState *brotli;
	ZSTD_DCtx *zstd;
	bool ended;
	size_t made;
	unsigned char out[16384];
};

/* "deflate" should have zlib's header, but some servers leave it out. */
static int zlib_format(char first)
{
	return first == 0x1f || (first & 0x0f) == Z_DEFLATED ? GZIP_OR_ZLIB
							     : BARE_DEFLATE;
}

static enum decoding step_zlib(struct decoder *decoder, struct str *in)
{
	z_stream *zlib = &decoder->zlib;

	if (!zlib->state && inflateInit2(zlib, zlib_format(str_at(*in, 0))))
		diag_die("out of memory");
	/* Members of gzip may follow each other. Other bytes are padding. */
	if (decoder->ended && (str_at(*in, 0) != 0x1f || inflateReset(zlib))) {
		in->len = 0;
		return DECODING_ENDED;
	}
	zlib->next_in = (const unsigned char *)in->ptr;
	zlib->avail_in = (unsigned)in->len;
	zlib->next_out = decoder->out;
	zlib->avail_out = sizeof(decoder->out);
	int code = inflate(zlib, Z_NO_FLUSH);

	*in = str_from(*in, in->len - zlib->avail_in);
	decoder->made = sizeof(decoder->out) - zlib->avail_out;
	if (code == Z_STREAM_END)
		return DECODING_ENDED;
	return code == Z_OK || code == Z_BUF_ERROR ? DECODING_HUNGRY
						   : DECODING_FAILED;
}

static enum decoding step_brotli(struct decoder *decoder, struct str *in)
{
	const uint8_t *from = (const uint8_t *)in->ptr;
	uint8_t *to = decoder->out;
	size_t unread = in->len, room = sizeof(decoder->out);

	if (!decoder->brotli &&
	    !(decoder->brotli = BrotliDecoderCreateInstance(NULL, NULL, NULL)))
		diag_die("out of memory");
	BrotliDecoderResult code = BrotliDecoderDecompressStream(
		decoder->brotli, &unread, &from, &room, &to, NULL);
	bool ended = code == BROTLI_DECODER_RESULT_SUCCESS;

	*in = str_from(*in, ended ? in->len : in->len - unread);
	decoder->made = sizeof(decoder->out) - room;
	if (code == BROTLI_DECODER_RESULT_ERROR)
		return DECODING_FAILED;
	return ended ? DECODING_ENDED : DECODING_HUNGRY;
}

static enum decoding step_zstd(struct decoder *decoder, struct str *in)
{
	ZSTD_inBuffer from = {in->ptr, in->len};
	ZSTD_outBuffer to = {decoder->out, sizeof(decoder->out)};

	if (!decoder->zstd) {
		if (!(decoder->zstd = ZSTD_createDCtx()))
			diag_die("out of memory");
		ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax,
				       ZSTD_WINDOW_BITS);
	}
	size_t wanted = ZSTD_decompressStream(decoder->zstd, &to, &from);

	*in = str_from(*in, from.pos);
	decoder->made = to.pos;
	if (ZSTD_isError(wanted))
		return DECODING_FAILED;
	return wanted ? DECODING_HUNGRY : DECODING_ENDED;
}

struct decoder *decoder_new(struct str content_encoding)
{
	while (content_encoding.len) {
		struct str name = str_trim(str_cut(&content_encoding, ','));

		if (!wordlist_has("|br|zstd|deflate|gzip|x-gzip|", name))
			continue;
		struct decoder *decoder = xcalloc(1, sizeof(*decoder));

		decoder->step = str_is_nocase(name, "br")     ? step_brotli
				: str_is_nocase(name, "zstd") ? step_zstd
							      : step_zlib;
		return decoder;
	}
	return NULL;
}

void decoder_free(struct decoder *decoder)
{
	if (!decoder)
		return;
	inflateEnd(&decoder->zlib);
	BrotliDecoderDestroyInstance(decoder->brotli);
	ZSTD_freeDCtx(decoder->zstd);
	free(decoder);
}

enum decoding decoder_run(struct decoder *decoder, struct str *input,
			  struct str *output)
{
	decoder->made = 0;
	enum decoding outcome = decoder->step(decoder, input);
	bool filled = decoder->made == sizeof(decoder->out);

	decoder->ended = outcome == DECODING_ENDED;
	*output = (struct str){(const char *)decoder->out, decoder->made};
	if (outcome != DECODING_FAILED &&
	    (input->len || (filled && !decoder->ended)))
		return DECODING_FULL;
	return outcome;
}
