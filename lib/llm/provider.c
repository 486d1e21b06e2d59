#include "llm/provider.h"

#include "net/url.h"

static const struct protocol *const protocols[] = {&protocol_openai,
						   &protocol_anthropic};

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
	{"openrouter.ai", QUIRK_STRICT_ROUTE},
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
	struct url url = {0};
	const char *why;

	if (str_starts_nocase(str_of(text), "http://") ||
	    str_starts_nocase(str_of(text), "https://"))
		url_parse(&url, NULL, str_of(text), &why);

	char *host = str_dup(str_of(url.host));

	url_release(&url);
	return host;
}

static char *why_unusable(const struct provider *provider)
{
	const struct protocol *protocol = provider->protocol;

	if (!*provider->host)
		return xasprintf("%s is not an http:// or https:// URL",
				 protocol->url_variable);
	if (provider->is_public && !*provider->key)
		return xasprintf("%s is not set", protocol->key_variable);
	for (const char *c = provider->key; *c; c++)
		if (*c < ' ' || *c > '~')
			return xasprintf("%s has a character that no key has",
					 protocol->key_variable);
	return NULL;
}

bool provider_init(struct provider *provider, const char *name)
{
	struct str model = str_of(name), prefix = str_cut(&model, ':');
	const struct protocol *protocol = NULL;
	char **header = provider->headers;

	for (size_t i = 0; i < COUNT(protocols); i++)
		if (str_is_nocase(prefix, protocols[i]->name))
			protocol = protocols[i];
	if (!protocol || !model.len)
		return false;
	*provider =
		(struct provider){protocol, model.ptr, base_url_of(protocol)};
	provider->host = host_of(provider->base_url);
	provider->key = str_dup(variable(protocol->key_variable));

	*header++ = str_dup(STR("Content-Type: application/json"));
	if (*provider->key)
		*header++ =
			xasprintf("%s%s", protocol->key_header, provider->key);
	if (protocol->other_header)
		*header = str_dup(str_of(protocol->other_header));

	for (size_t i = 0; i < COUNT(services); i++) {
		if (strcmp(provider->host, services[i].host) == 0) {
			provider->quirks = services[i].quirks;
			provider->is_public = true;
		}
	}
	provider->unusable = why_unusable(provider);
	return true;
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

jv provider_adapt(jv body, unsigned quirks)
{
	if (quirks & QUIRK_COMPLETION_TOKENS) {
		json_set(&body, "max_completion_tokens",
			 jv_copy(json_at(body, "max_tokens")));
		json_set(&body, "max_tokens", jv_invalid());
	}
	if (quirks & QUIRK_NO_TEMPERATURE)
		json_set(&body, "temperature", jv_invalid());
	if (quirks & QUIRK_NO_SCHEMA) {
		jv effort = jv_copy(json_at(body, "output_config.effort"));

		json_set(&body, "response_format", jv_invalid());
		json_set(&body, "output_config",
			 jv_is_valid(effort) ? JSON_OBJECT({"effort", effort})
					     : jv_invalid());
	}
	if ((quirks & QUIRK_STRICT_ROUTE) &&
	    jv_is_valid(json_at(body, "messages")))
		json_set(&body, "provider",
			 JSON_OBJECT({"require_parameters", jv_true()}));
	return body;
}
