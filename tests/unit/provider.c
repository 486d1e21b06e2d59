/* Shows how a provider is configured, and sends nothing. */
#include "llm/provider.h"
#include "core/options.h"
#include "core/output.h"
#include "core/record.h"

static const struct program program = {
	"provider", "PROVIDER:MODEL",
	"Gives the address, and what becomes of a request's members.",
	(const struct option_spec[]){{0}}};

int main(int argc, char **argv)
{
	const char *name = *options_parse(&program, argc, argv);
	struct provider provider;

	if (!provider_init(&provider, name))
		diag_usage("unknown provider");

	struct record *record = record_new();
	jv body = jv_parse("{\"messages\": [], \"max_tokens\": 1}");

	record_set_string(record, "url", str_of(provider.base_url));
	record_set_string(record, "unusable", str_of(provider.unusable));
	record_set(record, "body", provider_adapt(body, provider.quirks));
	record_write(record);
	record_free(record);
	provider_release(&provider);
	return output_close();
}
