#include "markdown/traced.h"

void traced_reserve(struct traced *out, size_t extra)
{
	if (out->ptr && out->len + extra <= out->cap)
		return;
	out->ptr = mem_grow(out->ptr, &out->cap, out->len + extra, 1);
	out->origin = xrealloc(out->origin, out->cap, sizeof(uint32_t));
}

/* Returns where the origins of the new bytes go. */
static uint32_t *append(struct traced *out, struct str bytes)
{
	traced_reserve(out, bytes.len);
	if (bytes.len)
		memcpy(out->ptr + out->len, bytes.ptr, bytes.len);
	out->len += bytes.len;
	return out->origin + out->len - bytes.len;
}

void traced_quote(struct traced *out, struct str bytes, size_t offset)
{
	uint32_t *origin = append(out, bytes);

#pragma omp simd
	for (uint32_t i = 0; i < (uint32_t)bytes.len; i++)
		origin[i] = (uint32_t)offset + i;
}

void traced_add(struct traced *out, struct str bytes, size_t origin)
{
	uint32_t *origins = append(out, bytes);

	for (size_t i = 0; i < bytes.len; i++)
		origins[i] = (uint32_t)origin;
}

void traced_copy(struct traced *out, const struct traced *from,
		 struct span part, uint32_t flags)
{
	struct str bytes = span_text(traced_str(from), part);

	if (!bytes.len)
		return;

	uint32_t *origin = append(out, bytes);

	memcpy(origin, from->origin + part.start, bytes.len * sizeof(*origin));
	for (size_t i = 0; flags && i < bytes.len; i++)
		origin[i] |= flags;
}

void traced_release(struct traced *text)
{
	free(text->ptr);
	free(text->origin);
	*text = (struct traced){0};
}
