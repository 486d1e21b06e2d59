/* Calls a target for libFuzzer, or else on each file named, to replay it. */
#include "core/file.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct str){(const char *)data, size});
	return 0;
}

#ifndef WITH_LIBFUZZER
int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		struct buf file = {0};

		if (!file_read(argv[i], SIZE_MAX, &file))
			diag_die("cannot read '%s'", argv[i]);
		/* Of the exact size, so that a sanitizer sees any overrun. */
		file.ptr = xrealloc(file.ptr, MAX(file.len, 1), 1);
		fuzz(buf_str(&file));
		buf_release(&file);
	}
	return 0;
}
#endif
