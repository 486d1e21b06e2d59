#include "model/matmul.h"

#include <dlfcn.h>
#include <dnnl.h>
#include <dnnl_debug.h>
#include <float.h>
#include <pthread.h>

#include "model/avx2.h"
#include "model/config.h"
#include "model/simd.h"
#include "model/vector.h"

/* The length of pair that the layout of the weights is chosen for. */
#define TYPICAL_ROWS 144

/* oneDNN 2 has descriptors as values, and 3 as handles. */
#if DNNL_VERSION_MAJOR >= 3
typedef const_dnnl_memory_desc_t layout_ref;
#define LAYOUT(layout) (layout)
#define layout_init dnnl_memory_desc_create_with_tag
#define layout_release dnnl_memory_desc_destroy
#else
typedef const dnnl_memory_desc_t *layout_ref;
#define LAYOUT(layout) (&(layout))
#define layout_init dnnl_memory_desc_init_by_tag
#define layout_release(layout) (void)(layout)
#endif

static const struct {
	dnnl_data_type_t rows, weights, results;
} types[] = {
	[PRECISION_FLOAT32] = {dnnl_f32, dnnl_f32, dnnl_f32},
	[PRECISION_BFLOAT16] = {dnnl_bf16, dnnl_bf16, dnnl_f32},
	[PRECISION_INT8] = {dnnl_u8, dnnl_s8, dnnl_s32},
};

struct matmul {
	enum precision precision;
	size_t inputs, outputs;
	bool is_ours; /* see avx2.h */
	dnnl_engine_t engine;
	dnnl_primitive_desc_t typical;

	/* oneDNN generates code for each number of rows, when first needed. */
	pthread_mutex_t lock;
	dnnl_primitive_t by_groups[MAX_TOKENS / ROW_GROUP + 2];
};

static void check(dnnl_status_t status)
{
	if (status != dnnl_success)
		diag_die("oneDNN failed: %s", dnnl_status2str(status));
}

/* Through whichever OpenMP runtime oneDNN has brought with it. */
static void stay_on_this_thread(void)
{
	static _Thread_local bool done;

	if (done)
		return;

	void (*set_threads)(int) =
		(void (*)(int))dlsym(RTLD_DEFAULT, "omp_set_num_threads");

	if (set_threads)
		set_threads(1);
	done = true;
}

static dnnl_memory_desc_t layout_of(size_t rows, size_t columns,
				    dnnl_data_type_t type,
				    dnnl_format_tag_t order)
{
	dnnl_dims_t sizes = {(dnnl_dim_t)rows, (dnnl_dim_t)columns};
	dnnl_memory_desc_t layout;

	check(layout_init(&layout, 2, sizes, type, order));
	return layout;
}

static layout_ref layout_in(const_dnnl_primitive_desc_t plan, dnnl_query_t part)
{
	return dnnl_primitive_desc_query_md(plan, part, 0);
}

/* NULL where oneDNN declines. */
static dnnl_primitive_desc_t plan_product(const struct matmul *matmul,
					  size_t rows, layout_ref weights)
{
	dnnl_memory_desc_t in = layout_of(
		rows, matmul->inputs, types[matmul->precision].rows, dnnl_ab);
	dnnl_memory_desc_t out =
		layout_of(rows, matmul->outputs,
			  types[matmul->precision].results, dnnl_ab);
	dnnl_primitive_desc_t plan = NULL;
	dnnl_primitive_attr_t attributes;

	/* With scratch space of their own, threads can share a primitive. */
	check(dnnl_primitive_attr_create(&attributes));
	check(dnnl_primitive_attr_set_scratchpad_mode(
		attributes, dnnl_scratchpad_mode_user));
#if DNNL_VERSION_MAJOR >= 3
	dnnl_status_t status = dnnl_matmul_primitive_desc_create(
		&plan, matmul->engine, in, weights, NULL, out, attributes);
#else
	dnnl_matmul_desc_t product;
	dnnl_status_t status =
		dnnl_matmul_desc_init(&product, &in, weights, NULL, &out);

	if (status == dnnl_success)
		status = dnnl_primitive_desc_create(&plan, &product, attributes,
						    matmul->engine, NULL);
#endif
	dnnl_primitive_attr_destroy(attributes);
	layout_release(in);
	layout_release(out);
	return status == dnnl_success ? plan : NULL;
}

/* `typical` is NULL where oneDNN declines. */
static struct matmul *propose(enum precision precision, size_t inputs,
			      size_t outputs)
{
	struct matmul *matmul = xcalloc(1, sizeof(*matmul));
	dnnl_memory_desc_t any = layout_of(
		inputs, outputs, types[precision].weights, dnnl_format_tag_any);

	stay_on_this_thread();
	*matmul = (struct matmul){precision, inputs, outputs};
	pthread_mutex_init(&matmul->lock, NULL);
	check(dnnl_engine_create(&matmul->engine, dnnl_cpu, 0));
	matmul->typical = plan_product(matmul, TYPICAL_ROWS, LAYOUT(any));
	layout_release(any);
	return matmul;
}

/* This honours ONEDNN_MAX_CPU_ISA. */
static bool has_isa(dnnl_cpu_isa_t isa)
{
#ifdef __x86_64__
	return (dnnl_get_effective_cpu_isa() & isa) == isa;
#else
	(void)isa;
	return false;
#endif
}

struct matmul *matmul_new(enum precision precision, size_t inputs,
			  size_t outputs)
{
	struct matmul *matmul = propose(precision, inputs, outputs);

	check(matmul->typical ? dnnl_success : dnnl_unimplemented);
	matmul->is_ours = precision == PRECISION_INT8 &&
			  has_isa(dnnl_cpu_isa_avx2) &&
			  !has_isa(dnnl_cpu_isa_avx2_vnni) &&
			  !has_isa(dnnl_cpu_isa_avx512_core_vnni);
	return matmul;
}

void matmul_free(struct matmul *matmul)
{
	for (size_t i = 0; i < COUNT(matmul->by_groups); i++)
		dnnl_primitive_destroy(matmul->by_groups[i]);
	dnnl_primitive_desc_destroy(matmul->typical);
	dnnl_engine_destroy(matmul->engine);
	pthread_mutex_destroy(&matmul->lock);
	free(matmul);
}

static bool has_fast_code(enum precision precision)
{
	struct matmul *matmul = propose(precision, 768, 768);
	const char *name = "ref";

	if (matmul->typical)
		check(dnnl_primitive_desc_query(matmul->typical,
						dnnl_query_impl_info_str, 0,
						(void *)&name));

	/* Its reference code is plain loops, far slower than float32. */
	bool is_fast = !strstr(name, "ref");

	matmul_free(matmul);
	return is_fast;
}

enum precision matmul_choose(enum precision wanted)
{
	if (wanted == PRECISION_AUTO)
		wanted = has_isa(dnnl_cpu_isa_avx2) ? PRECISION_INT8
						    : PRECISION_FLOAT32;
	return has_fast_code(wanted) ? wanted : PRECISION_FLOAT32;
}

const struct integer_ranges *matmul_ranges(void)
{
	/* VNNI sums in 32 bits from the start. */
	static const struct integer_ranges full = {{127, 128, FLT_MAX},
						   {127, 0, FLT_MAX}};

	return has_isa(dnnl_cpu_isa_avx512_core_vnni) ? &full : &avx2_ranges;
}

void matmul_describe(struct buf *out)
{
	const dnnl_version_t *version = dnnl_version();

	buf_printf(out, "onednn-%d.%d.%d-%x", version->major, version->minor,
		   version->patch, dnnl_get_effective_cpu_isa());
}

static layout_ref packed_layout(const struct matmul *matmul)
{
	return layout_in(matmul->typical, dnnl_query_weights_md);
}

size_t matmul_packed_size(const struct matmul *matmul)
{
	if (matmul->is_ours)
		return avx2_packed_size(matmul->inputs, matmul->outputs);
	return dnnl_memory_desc_get_size(packed_layout(matmul));
}

static dnnl_primitive_t build(dnnl_primitive_desc_t consumed)
{
	dnnl_primitive_t primitive = NULL;

	check(consumed ? dnnl_primitive_create(&primitive, consumed)
		       : dnnl_unimplemented);
	dnnl_primitive_desc_destroy(consumed);
	return primitive;
}

/* `weights` is NULL for a primitive that takes none. */
static void execute(dnnl_engine_t engine, dnnl_primitive_t primitive,
		    const void *in, const void *weights, void *out)
{
	const_dnnl_primitive_desc_t plan;
	dnnl_stream_t stream;

	check(dnnl_primitive_get_primitive_desc(primitive, &plan));

	size_t scratch_size = dnnl_memory_desc_get_size(
		layout_in(plan, dnnl_query_scratchpad_md));
	void *scratch = scratch_size ? vector_allocate(scratch_size) : NULL;
	const struct {
		int role;
		dnnl_query_t layout;
		const void *data;
	} parts[] = {
		{DNNL_ARG_SRC, dnnl_query_src_md, in},
		{DNNL_ARG_WEIGHTS, dnnl_query_weights_md, weights},
		{DNNL_ARG_DST, dnnl_query_dst_md, out},
		{DNNL_ARG_SCRATCHPAD, dnnl_query_scratchpad_md, scratch},
	};
	dnnl_exec_arg_t arguments[COUNT(parts)];
	int count = 0;

	for (size_t i = 0; i < COUNT(parts); i++) {
		if (!parts[i].data)
			continue;
		arguments[count].arg = parts[i].role;
		check(dnnl_memory_create(&arguments[count++].memory,
					 layout_in(plan, parts[i].layout),
					 engine, (void *)parts[i].data));
	}
	check(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
	check(dnnl_primitive_execute(primitive, stream, count, arguments));
	check(dnnl_stream_wait(stream));
	dnnl_stream_destroy(stream);
	while (count)
		dnnl_memory_destroy(arguments[--count].memory);
	free(scratch);
}

void matmul_pack(const struct matmul *matmul, const void *weights, void *packed)
{
	if (matmul->is_ours) {
		avx2_pack(weights, matmul->inputs, matmul->outputs, packed);
		return;
	}

	dnnl_memory_desc_t plain =
		layout_of(matmul->inputs, matmul->outputs,
			  types[matmul->precision].weights, dnnl_ba);
	dnnl_primitive_desc_t plan;

	stay_on_this_thread();
	check(dnnl_reorder_primitive_desc_create(
		&plan, LAYOUT(plain), matmul->engine, packed_layout(matmul),
		matmul->engine, NULL));

	dnnl_primitive_t reorder = build(plan);

	execute(matmul->engine, reorder, weights, NULL, packed);
	dnnl_primitive_destroy(reorder);
	layout_release(plain);
}

void matmul_run(struct matmul *matmul, const void *in, size_t rows,
		const void *packed, void *out)
{
#ifdef __x86_64__
	if (matmul->is_ours) {
		avx2_multiply(in, rows, matmul->inputs, matmul->outputs, packed,
			      out);
		return;
	}
#endif
	rows = round_up(rows, ROW_GROUP);

	dnnl_primitive_t *product = &matmul->by_groups[rows / ROW_GROUP];

	stay_on_this_thread();
	pthread_mutex_lock(&matmul->lock);
	if (!*product)
		*product = build(
			plan_product(matmul, rows, packed_layout(matmul)));
	pthread_mutex_unlock(&matmul->lock);
	execute(matmul->engine, *product, in, packed, out);
}

void matmul_plain(const struct product *product)
{
	stay_on_this_thread();
	check(dnnl_sgemm('N', product->is_transposed ? 'T' : 'N',
			 (dnnl_dim_t)product->rows,
			 (dnnl_dim_t)product->columns,
			 (dnnl_dim_t)product->depth, 1, product->left.at,
			 (dnnl_dim_t)product->left.stride, product->right.at,
			 (dnnl_dim_t)product->right.stride, product->adds,
			 product->out.at, (dnnl_dim_t)product->out.stride));
}
