#include "llm/provider.h"

#include <curl/curl.h>

static const struct protocol {
	const char *prefix;
	const char *key_variable, *url_variable;
	const char *default_url;
	const char *version_path; /* where the base URL leaves it out */
	const char *chat_path;
	const char *key_header, *other_header;
} protocols[] = {
	[LLM_OPENAI] = {"openai:", "OPENAI_API_KEY", "OPENAI_BASE_URL",
			"https://api.openai.com/v1", "", "/chat/completions",
			"Authorization: Bearer "},
	[LLM_ANTHROPIC] = {"anthropic:", "ANTHROPIC_API_KEY",
			   "ANTHROPIC_BASE_URL", "https://api.anthropic.com",
			   "/v1", "/messages",
			   "x-api-key: ", "anthropic-version: 2023-06-01"},
};

/*
 * The public services. Any other host may need no key, and gets max_tokens,
 * the one name that llama.cpp, vLLM and Ollama all read.
 */
static const struct service {
	const char *host;
	unsigned quirks;
} services[] = {
	{"api.anthropic.com"},
	{"api.openai.com", QUIRK_COMPLETION_TOKENS},
	{"generativelanguage.googleapis.com"},
	{"openrouter.ai", QUIRK_REQUIRE_PARAMETERS},
};

static struct str variable(const char *name)
{
	return str_trim(str_of(getenv(name)));
}

static char *base_url_of(const struct protocol *protocol)
{
	struct str url = variable(protocol->url_variable);

	if (!url.ptr || !url.len)
		url = str_of(protocol->default_url);
	while (str_ends(url, "/"))
		url.len--;
	return xasprintf("%.*s%s", STR_ARG(url),
			 str_ends(url, "/v1") ? "" : protocol->version_path);
}

/* Empty for anything but an HTTP URL. */
static char *host_of(const char *text)
{
	CURLU *url = curl_url();
	char *host = NULL;

	if ((str_starts_nocase(str_of(text), "http://") ||
	     str_starts_nocase(str_of(text), "https://")) &&
	    !curl_url_set(url, CURLUPART_URL, text, 0))
		curl_url_get(url, CURLUPART_HOST, &host, 0);

	char *copy = str_dup(str_of(host));

	curl_free(host);
	curl_url_cleanup(url);
	return copy;
}

static const struct service *service_at(const char *host)
{
	for (size_t i = 0; i < COUNT(services); i++)
		if (str_is_nocase(str_of(host), services[i].host))
			return &services[i];
	return NULL;
}

static char *why_unusable(const struct provider *provider)
{
	if (!*provider->host)
		return xasprintf("%s is not an http:// or https:// URL",
				 provider->url_variable);
	if (provider->is_public && !*provider->key)
		return xasprintf("%s is not set", provider->key_variable);
	for (const char *c = provider->key; *c; c++)
		if (*c < ' ' || *c > '~')
			return xasprintf("%s has a character that no key has",
					 provider->key_variable);
	return NULL;
}

static void configure(struct provider *provider,
		      const struct protocol *protocol)
{
	char **header = provider->headers;

	provider->chat_path = protocol->chat_path;
	provider->key_variable = protocol->key_variable;
	provider->url_variable = protocol->url_variable;
	provider->base_url = base_url_of(protocol);
	provider->host = host_of(provider->base_url);
	provider->key = str_dup(variable(protocol->key_variable));

	*header++ = str_dup(STR("Content-Type: application/json"));
	if (*provider->key)
		*header++ =
			xasprintf("%s%s", protocol->key_header, provider->key);
	if (protocol->other_header)
		*header = str_dup(str_of(protocol->other_header));

	const struct service *service = service_at(provider->host);

	provider->quirks = service ? service->quirks : 0;
	provider->is_public = service;
	provider->unusable = why_unusable(provider);
}

bool provider_init(struct provider *provider, const char *name)
{
	for (size_t i = 0; i < COUNT(protocols); i++) {
		size_t length = strlen(protocols[i].prefix);

		if (!str_starts_nocase(str_of(name), protocols[i].prefix) ||
		    !name[length])
			continue;
		*provider = (struct provider){.protocol = (enum llm_protocol)i,
					      .model = name + length};
		configure(provider, &protocols[i]);
		return true;
	}
	return false;
}

void provider_release(struct provider *provider)
{
	for (char **header = provider->headers; *header; header++)
		free(*header);
	free(provider->base_url);
	free(provider->host);
	free(provider->key);
	free(provider->unusable);
}

static jv without(jv object, const char *key)
{
	return jv_object_delete(object, jv_string(key));
}

static jv without_schema(jv body)
{
	jv output = json_at(body, "output_config");

	if (json_string_at(output, "effort").len)
		json_set(&body, "output_config",
			 without(jv_copy(output), "format"));
	else
		body = without(body, "output_config");
	return without(body, "response_format");
}

jv provider_adapt(jv body, unsigned quirks)
{
	jv limit = json_at(body, "max_tokens");

	if ((quirks & QUIRK_COMPLETION_TOKENS) && jv_is_valid(limit)) {
		json_set(&body, "max_completion_tokens", jv_copy(limit));
		body = without(body, "max_tokens");
	}
	if (quirks & QUIRK_NO_TEMPERATURE)
		body = without(body, "temperature");
	if (quirks & QUIRK_NO_SCHEMA)
		body = without_schema(body);
	if ((quirks & QUIRK_REQUIRE_PARAMETERS) &&
	    jv_is_valid(json_at(body, "messages")))
		json_set(&body, "provider",
			 JV_OBJECT(jv_string("require_parameters"), jv_true()));
	return body;
}
