#define PROBED_MODEL ""
#define PROBES_DIGEST ""
static const float support_probe[769], error_probe[769];
