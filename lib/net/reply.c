#include <curl/curl.h>
#include <math.h>

#include "net/http.h"
#include "net/ration.h"

void http_reply_free(struct http_reply *reply)
{
	if (!reply)
		return;
	buf_release(&reply->hops);
	ration_return(reply);
	curl_slist_free_all(reply->cookies);
	buf_release(&reply->headers);
	buf_release(&reply->body);
	free(reply->url);
	free(reply);
}

double http_retry_after(const struct http_reply *reply)
{
	char *value = str_dup(http_header(reply, "Retry-After")), *end;
	double seconds = strtod(value, &end);

	if (!ascii_is_digit(*value) || *end) {
		time_t when = curl_getdate(value, NULL);

		seconds = when < 0 ? -1 : fmax(0, difftime(when, time(NULL)));
	}
	free(value);
	return seconds;
}
