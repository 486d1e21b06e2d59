#include "model/config.h"

#include "core/json.h"
#include "core/utf8.h"
#include "model/refuse.h"

/* What makes a "deberta-v2" model a DeBERTa-v3, as JSON. */
static const struct {
	const char *key, *value;
	bool is_default;
} architecture[] = {
	{"relative_attention", "true"},
	{"share_att_key", "true"},
	{"position_biased_input", "false"},
	{"norm_rel_ebd", "\"layer_norm\""},
	{"hidden_act", "\"gelu\"", true},
	{"pooler_hidden_act", "\"gelu\"", true},
	{"type_vocab_size", "0", true},
	{"conv_kernel_size", "0", true},
};

/* How labels begin, in any letter case. */
static const struct {
	const char *prefix;
	enum inference meaning;
} labels[] = {
	{"entail", ENTAILMENT},	       {"support", ENTAILMENT},
	{"neutral", NEUTRAL},	       {"not_entail", NEUTRAL},
	{"not entail", NEUTRAL},       {"non_entail", NEUTRAL},
	{"not_support", NEUTRAL},      {"unsupport", NEUTRAL},
	{"not enough", NEUTRAL},       {"not_enough", NEUTRAL},
	{"contradict", CONTRADICTION}, {"refute", CONTRADICTION},
};

/* In a string, or in one of a list. */
static bool mentions(jv value, const char *word)
{
	json_each(item, value)
		if (mentions(item, word))
			return true;
	return str_find_nocase(json_string_at(value, ""), str_of(word)) !=
	       NOT_FOUND;
}

static bool check_architecture(jv root, struct buf *error)
{
	struct str type = json_string_at(root, "model_type");
	jv attention = json_at(root, "pos_att_type");
	jv heads = json_at(root, "architectures");

	if (!str_is(type, "deberta-v2"))
		return REFUSE(
			error,
			"it is not a DeBERTa-v3: its model_type is '%.*s'",
			STR_ARG(type));
	if (json_length(heads) && !mentions(heads, "SequenceClassification"))
		return REFUSE(error,
			      "it is a '%.*s', not a classifier of pairs",
			      STR_ARG(json_string_at(heads, "0")));
	for (size_t i = 0; i < COUNT(architecture); i++) {
		jv value = json_at(root, architecture[i].key);

		if (jv_is_valid(value)
			    ? !jv_equal(jv_copy(value),
					jv_parse(architecture[i].value))
			    : !architecture[i].is_default)
			return REFUSE(
				error,
				"it is not a DeBERTa-v3: its %s is not %s",
				architecture[i].key, architecture[i].value);
	}
	if (!mentions(attention, "c2p") || !mentions(attention, "p2c"))
		return REFUSE(error, "it is not a DeBERTa-v3: its pos_att_type "
				     "is not c2p and p2c");
	return true;
}

static bool read_sizes(struct config *config, jv root, struct buf *error)
{
	bool own_distance =
		json_number_at(root, "max_relative_positions", 0) >= 1;
	const struct {
		const char *key;
		size_t *size, step, max;
	} sizes[] = {
		{"num_hidden_layers", &config->layers, 1, 48},
		{"num_attention_heads", &config->heads, 1, 32},
		{"vocab_size", &config->vocabulary, 1, 1000000},
		{"hidden_size", &config->hidden, HEAD_SIZE, 2048},
		{"intermediate_size", &config->intermediate, HEAD_SIZE, 8192},
		{"position_buckets", &config->buckets, 4, 1024},
		{own_distance ? "max_relative_positions"
			      : "max_position_embeddings",
		 &config->max_distance, 1, 1000000},
	};

	for (size_t i = 0; i < COUNT(sizes); i++) {
		double size = json_number_at(root, sizes[i].key, 0);

		if (!(size >= 1 && size <= (double)sizes[i].max) ||
		    (size_t)size % sizes[i].step)
			return REFUSE(
				error,
				"config.json has no usable %s, of %zu at most",
				sizes[i].key, sizes[i].max);
		*sizes[i].size = (size_t)size;
	}
	if (config->hidden != config->heads * HEAD_SIZE)
		return REFUSE(error, "its attention heads are not %zu wide",
			      HEAD_SIZE);
	if (config->max_distance < config->buckets)
		return REFUSE(error, "it has more position buckets than "
				     "positions");
	config->epsilon = (float)json_number_at(root, "layer_norm_eps", 1e-7);
	return true;
}

static enum inference meaning_of(struct str label)
{
	for (size_t i = 0; i < COUNT(labels); i++)
		if (str_starts_nocase(label, labels[i].prefix))
			return labels[i].meaning;
	return INFERENCE_COUNT;
}

static bool read_labels(struct config *config, jv root, struct buf *error)
{
	jv names = json_at(root, "id2label");
	bool seen[INFERENCE_COUNT] = {0};

	if (jv_get_kind(names) != JV_KIND_OBJECT)
		return REFUSE(error, "config.json has no id2label to say which "
				     "class is entailment");
	config->classes = (size_t)jv_object_length(jv_copy(names));
	if (config->classes < 2 || config->classes > INFERENCE_COUNT)
		return REFUSE(error, "it needs 2 or 3 classes, and has %zu",
			      config->classes);
	for (size_t i = 0; i < config->classes; i++) {
		struct str label =
			json_string_at(names, (char[]){(char)('0' + i), 0});
		enum inference meaning = meaning_of(label);

		/* Of two classes, the other is all that is not entailment. */
		if (config->classes == 2 && meaning == CONTRADICTION)
			meaning = NEUTRAL;
		if (meaning == INFERENCE_COUNT || seen[meaning])
			return REFUSE(error,
				      "id2label in config.json has '%.*s', but "
				      "must name entailment, neutral and "
				      "contradiction, or entailment and "
				      "not_entailment",
				      STR_ARG(label));
		seen[meaning] = true;
		config->meaning[i] = meaning;
	}
	return true;
}

bool config_parse(struct config *config, struct str json, struct buf *error)
{
	json = utf8_without_bom(json);
	if (scan_check(json))
		return REFUSE(error, "config.json is not a JSON object: %s",
			      scan_check(json));

	jv root = json_parse(json);
	bool ok = (jv_get_kind(root) == JV_KIND_OBJECT ||
		   REFUSE(error, "config.json is not a JSON object")) &&
		  check_architecture(root, error) &&
		  read_sizes(config, root, error) &&
		  read_labels(config, root, error);

	jv_free(root);
	return ok;
}
