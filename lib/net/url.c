#include "net/url.h"

#include <curl/curl.h>
#include <locale.h>

#include "text/wordlist.h"

static size_t span_until(struct str text, size_t at, const char *stops)
{
	while (at < text.len && !(text.ptr[at] && strchr(stops, text.ptr[at])))
		at++;
	return at;
}

/* Empty where there is none. In "example.org:8080" that is a host's name. */
static struct str scheme_of(struct str text)
{
	size_t end = 0;

	while (ascii_is_alnum(str_at(text, end)) || str_at(text, end) == '+' ||
	       str_at(text, end) == '-')
		end++;
	bool found =
		ascii_is_alpha(str_at(text, 0)) && str_at(text, end) == ':';

	return str_slice(text, 0, found ? end : 0);
}

/* "example.org" or "example.org/a", but not "notes.md" or "../a". */
static bool starts_with_host(struct str text)
{
	struct str host = str_slice(text, 0, span_until(text, 0, "/?:"));
	struct str last = host;

	while (str_find(last, STR(".")) != NOT_FOUND)
		str_cut(&last, '.');
	if (!ascii_is_alnum(str_at(host, 0)) || last.len == host.len ||
	    !ascii_is_alpha(str_at(last, 0)))
		return false;
	return host.len < text.len || str_starts_nocase(host, "www.") ||
	       !wordlist_has("|csv|docx|htm|html|json|md|pdf|txt|xlsx|", last);
}

/* What a person leaves out before `*text`, which loses any "doi:". */
static const char *implied_start(struct str *text)
{
	if (str_starts_nocase(*text, "doi:"))
		*text = str_trim(str_from(*text, strlen("doi:")));
	if (str_starts(*text, "10.") && span_until(*text, 3, "./:") >= 7)
		return "https://doi.org/";
	return starts_with_host(*text) ? "https://" : "";
}

static bool is_sendable(char c)
{
	return c > ' ' && c <= '~' && c != '"' && c != '<' && c != '>';
}

static bool is_all_sendable(const char *text)
{
	while (is_sendable(*text))
		text++;
	return !*text;
}

static void add_encoded(struct buf *out, struct str text)
{
	for (size_t i = 0; i < text.len; i++) {
		if (is_sendable(text.ptr[i]))
			buf_putc(out, text.ptr[i]);
		else
			buf_printf(out, "%%%02X", (unsigned char)text.ptr[i]);
	}
}

/* Leaves the host alone, since that is converted in another way. */
static void add_sendable(struct buf *out, struct str text, bool relative)
{
	size_t at = scheme_of(text).len;

	at += at > 0;
	if (str_starts(str_from(text, at), "//"))
		at = span_until(text, at + 2, "/?");
	else if (!relative)
		at = span_until(text, at, "/?");
	buf_add(out, str_slice(text, 0, at));
	add_encoded(out, str_from(text, at));
}

/* Empty where it is missing. */
static char *get_part(CURLU *parsed, CURLUPart part, unsigned flags)
{
	char *found = NULL;

	curl_url_get(parsed, part, &found, flags);
	char *copy = str_dup(str_of(found));

	curl_free(found);
	return copy;
}

static char *get_ascii_host(CURLU *parsed)
{
	char *host = get_part(parsed, CURLUPART_HOST, 0), *c = host;

	for (; *c && !(*c & 0x80); c++)
		*c = ascii_lower(*c);
	if (!*c)
		return host;
	/* libcurl reads an international name in the encoding of the locale. */
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	locale_t before = uselocale(utf8);

	free(host);
	host = get_part(parsed, CURLUPART_HOST, CURLU_PUNYCODE);
	uselocale(before);
	if (utf8)
		freelocale(utf8);
	return host;
}

/*
 * Converts the host and parses the whole again, as a transfer will: a name may
 * have become an address, and a user's name may be left to encode.
 */
static CURLUcode make_ascii(CURLU *parsed)
{
	char *host = get_ascii_host(parsed);
	CURLUcode code = *host && is_all_sendable(host)
				 ? curl_url_set(parsed, CURLUPART_HOST, host, 0)
				 : CURLUE_BAD_HOSTNAME;
	char *whole = get_part(parsed, CURLUPART_URL, 0);
	struct buf text = {0};

	add_encoded(&text, str_of(whole));
	if (!code)
		code = curl_url_set(parsed, CURLUPART_URL, buf_cstr(&text), 0);
	buf_release(&text);
	free(whole);
	free(host);
	return code;
}

static void take_parts(struct url *url, CURLU *parsed)
{
	char *host = get_part(parsed, CURLUPART_HOST, 0);
	char *port = get_part(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT);
	size_t bracket = *host == '[';

	url->text = get_part(parsed, CURLUPART_URL, CURLU_NO_DEFAULT_PORT);
	url->host = str_dup(
		str_slice(str_of(host), bracket, strlen(host) - bracket));
	url->port = strtol(port, NULL, 10);
	url->secure = str_starts(str_of(url->text), "https:");
	free(port);
	free(host);
}

enum link_state url_parse(struct url *url, const char *base, struct str text,
			  const char **why)
{
	*url = (struct url){0};
	text = str_trim(text);
	text = str_cut(&text, '#');
	const char *start = base ? "" : implied_start(&text);
	struct str scheme = scheme_of(text);

	if (scheme.len && !str_is_nocase(scheme, "http") &&
	    !str_is_nocase(scheme, "https")) {
		if (why)
			*why = "only http and https addresses are fetched";
		return STATE_NOT_ALLOWED;
	}

	struct buf sendable = {0};
	CURLU *parsed = curl_url();
	CURLUcode code = CURLUE_OK;

	buf_puts(&sendable, start);
	add_sendable(&sendable, text, base != NULL);
	if (strlen(buf_cstr(&sendable)) < sendable.len)
		code = CURLUE_BAD_HOSTNAME;
	if (!code && base && !scheme.len)
		code = curl_url_set(parsed, CURLUPART_URL, base, 0);
	if (!code && (text.len || !base))
		code = curl_url_set(parsed, CURLUPART_URL, buf_cstr(&sendable),
				    0);
	if (!code)
		code = make_ascii(parsed);
	if (!code)
		take_parts(url, parsed);
	curl_url_cleanup(parsed);
	buf_release(&sendable);
	if (why)
		*why = curl_url_strerror(code);
	return code ? STATE_BAD_URL : STATE_OK;
}

void url_release(struct url *url)
{
	free(url->text);
	free(url->host);
	*url = (struct url){0};
}

char *url_key(struct str text)
{
	struct url url;
	struct buf key = {0};

	if (url_parse(&url, NULL, text, NULL) == STATE_OK)
		text = str_of(url.text);
	text = str_trim(text);
	add_encoded(&key, str_cut(&text, '#'));
	url_release(&url);
	return buf_detach(&key);
}

bool url_same_origin(const struct url *a, const struct url *b)
{
	return a->secure == b->secure && a->port == b->port &&
	       strcmp(a->host, b->host) == 0;
}

void url_escape(struct buf *out, struct str text)
{
	char *escaped =
		text.len ? curl_easy_escape(NULL, text.ptr, (int)text.len)
			 : NULL;

	buf_puts(out, escaped);
	curl_free(escaped);
}

void url_unescape(struct buf *out, struct str text)
{
	int size = 0;
	char *plain = text.len ? curl_easy_unescape(NULL, text.ptr,
						    (int)text.len, &size)
			       : NULL;

	buf_add(out, (struct str){plain, (size_t)size});
	curl_free(plain);
}
