# make            build the programs into build/bin
# make audit      set everything up and audit the example, or REPORT=mine.md
# make test       set everything up and run the tests; TESTS= chooses some
# make lint       check the format and run the linters
# make coverage   run the tests, and count the lines of lib/ that they reach
# make fuzz       fuzz each parser for SECONDS; FUZZ= chooses some of tests/fuzz
# make bench      time us beside the peers; BENCH= chooses some of tests/bench
# make install    honours PREFIX and DESTDIR, as does uninstall
# make dist, deb  put a source tarball, or a Debian package, into build

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
TESTS ?= tests
BENCH ?= $(filter-out loopback timing,$(call stems,tests/bench/*.py))
FUZZ ?= $(TARGETS)
SECONDS = 60
JOBS := $(shell nproc)
VERSION = $(shell sed -n 's/.*CITE_VERSION "\(.*\)"/\1/p' lib/core/options.h)
stems = $(basename $(notdir $(wildcard $(1))))

# Each library's header, and the Debian package that has it.
LIBRARIES = cmark-gfm.h:libcmark-gfm-dev \
	cmark-gfm-core-extensions.h:libcmark-gfm-extensions-dev \
	brotli/decode.h:libbrotli-dev csv.h:libcsv-dev \
	curl/curl.h:libcurl4-openssl-dev dnnl.h:libdnnl-dev jv.h:libjq-dev \
	libxml/HTMLparser.h:libxml2-dev nettle/sha2.h:nettle-dev \
	pcre2.h:libpcre2-dev utf8proc.h:libutf8proc-dev xxhash.h:libxxhash-dev \
	zlib.h:zlib1g-dev zstd.h:libzstd-dev
PACKAGES = gcc libc6-dev pkg-config ca-certificates poppler-utils \
	$(foreach library,$(LIBRARIES),$(lastword $(subst :, ,$(library))))
TEST_PACKAGES = python3-pytest jq mandoc brotli chromium iproute2 \
	nghttp2-server openssl zstd cmark-gfm \
	curl dpkg-dev fish git parallel zsh
BENCH_PACKAGES = python3-venv time
LINT_PACKAGES = clang-format clang-tidy shellcheck python3-venv

WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
	-Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
SANITIZERS = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
XML_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors \
	--cflags libxml-2.0 2>/dev/null))
# These let loops become vector code, and link no OpenMP runtime.
VECTOR_FLAGS = -fopenmp-simd -fno-math-errno -fno-trapping-math
SOURCE_FLAGS = -std=gnu17 -D_GNU_SOURCE -DPCRE2_CODE_UNIT_WIDTH=8 -Ilib \
	$(VECTOR_FLAGS) $(XML_FLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(SANITIZERS) -pthread $(CFLAGS)

# A program loads only the libraries that it calls.
LINK = $(CC) $(SANITIZERS) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ \
	-Wl,--as-needed -lcmark-gfm-extensions -lcmark-gfm -lcsv -lcurl -ldnnl \
	-ljq -lnettle -lpcre2-8 -lutf8proc -lxml2 -lbrotlidec -lz -lzstd \
	-lm $(LDLIBS)

LIBRARY_SOURCES = $(wildcard lib/*/*.c)
SOURCES = $(LIBRARY_SOURCES) $(wildcard cmd/*.c tests/*/*.c)
NAMES = $(call stems,cmd/*)
PROGRAMS = $(NAMES:%=$(BUILD)/bin/%)
TARGETS = $(filter-out main,$(call stems,tests/fuzz/*.c))
DRIVERS = $(addprefix $(BUILD)/unit/,$(call stems,tests/unit/*.c)) \
	$(TARGETS:%=$(BUILD)/targets/%)
C_FILES = $(wildcard cmd/*.c lib/*/*.[ch] tests/*/*.[ch])
SCRIPTS = $(shell grep -rlE '^.!.*\b(ba)?sh$$' .ci cmd examples tests) \
	completions/cite-tools.bash

all: $(PROGRAMS)

drivers: $(DRIVERS)

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(BUILD)/libcite.a
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bin/%: cmd/%.sh
	install -D $< $@

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/libcite.a
	@mkdir -p $(@D)
	$(LINK)

# A fuzz target's own functions take the place of the library's.
$(BUILD)/targets/%: $(BUILD)/obj/tests/fuzz/%.o \
		$(BUILD)/obj/tests/fuzz/main.o $(BUILD)/libcite.a
	@mkdir -p $(@D)
	$(LINK) -Wl,--allow-multiple-definition

$(BUILD)/libcite.a: $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)
	@rm -f $@
	$(AR) qcs $@ $^

# An object may embed any of the data files beside its source.
data_beside = $(filter-out %.c %.h %.sh,$(wildcard $(dir $(1))*.*))
.SECONDEXPANSION:
$(BUILD)/obj/%.o: %.c $$(call data_beside,$$*) | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/libraries-found:
	@for library in $(LIBRARIES); do \
		echo "#include <$${library%:*}>" | \
		$(CC) $(SOURCE_FLAGS) -M -x c - >/dev/null 2>&1 || \
		missing="$$missing $${library#*:}"; \
	done; \
	[ -z "$$missing" ] || { echo "Missing libraries. 'make setup' installs" \
		"them on Debian and Ubuntu:$$missing" >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

setup:
	@.ci/need $(PACKAGES)

audit: setup
	@$(MAKE) -s -j$(JOBS) all
	@$(BUILD)/bin/cite-audit $(if $(REPORT),"$$REPORT",\
		--sources examples/first-audit/sources.jsonl --offline \
		examples/first-audit/report.md)

test:
	@.ci/need $(PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) -s -j$(JOBS) all drivers
	@CITE_BUILD=$(BUILD) $(PYTHON) -B -m pytest -c tests/pytest.ini $(TESTS)

coverage:
	@.ci/need gcovr
	@rm -f $(BUILD)/coverage/obj/*/*/*.gcda
	@$(MAKE) -s test BUILD=$(BUILD)/coverage CFLAGS='$(CFLAGS) --coverage'; \
	tested=$$?; \
	gcovr --filter lib/ --gcov-ignore-parse-errors $(BUILD)/coverage/obj/lib \
		&& exit $$tested

fuzz:
	@.ci/need $(PACKAGES) clang libclang-rt-dev
	@$(MAKE) -s -j$(JOBS) $(FUZZ:%=$(BUILD)/fuzz/targets/%) CC=clang \
		BUILD=$(BUILD)/fuzz SANITIZE=fuzzer,address,undefined \
		CPPFLAGS=-DWITH_LIBFUZZER
	@.ci/fuzz $(BUILD)/fuzz $(SECONDS) $(FUZZ)

bench:
	@.ci/need $(PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES)
	@$(MAKE) -s -j$(JOBS) all drivers
	@for name in $(BENCH); do \
		echo "== $$name"; \
		CITE_BUILD=$(BUILD) $(PYTHON) -B tests/bench/$$name.py || \
		failed="$$failed $$name"; \
	done; \
	[ -z "$$failed" ] || { echo "Did not finish:$$failed" >&2; exit 1; }

lint:
	@.ci/need $(PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	@$(MAKE) -s $(BUILD)/ruff/bin/ruff
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SCRIPTS)
	$(BUILD)/ruff/bin/ruff check --no-cache .
	$(BUILD)/ruff/bin/ruff format --no-cache --check .
	mandoc -Tlint -Wwarning man/*
	@# Fails where the includes between folders make a loop.
	grep -ro '^.include "[a-z]*' lib | sed 's,lib/,,; s,/.*", ,' | tsort >/dev/null
	@$(MAKE) -s -k -j$(JOBS) $(addprefix tidy/,$(filter %.c,$(C_FILES)))

tidy/%:
	clang-tidy --quiet $* -- $(SOURCE_FLAGS) -fno-caret-diagnostics

$(BUILD)/ruff/bin/ruff:
	$(PYTHON) -m venv $(BUILD)/ruff
	$(BUILD)/ruff/bin/pip install --quiet ruff==0.17.8

fit:
	@.ci/need $(PACKAGES) python3-numpy
	@$(MAKE) -s -j$(JOBS) drivers
	CITE_BUILD=$(BUILD) $(PYTHON) -B tests/fit/fit.py "$(DATA)"

format:
	clang-format -i $(C_FILES)

ZSH_FUNCTIONS ?= share/zsh/site-functions
DOCUMENTS = README.md CHANGELOG.md LICENSE $(wildcard $(addprefix examples/,\
	*.* first-audit/*.* first-audit/pages/* study/Makefile study/*.jq \
	study/demo.py study/demo-questions.txt))
# Each file to install, and its place under PREFIX.
MANIFEST = $(foreach name,$(NAMES),$(BUILD)/bin/$(name):bin/$(name) \
		completions/cite-tools.bash:share/bash-completion/completions/$(name) \
		completions/cite-tools.fish:share/fish/vendor_completions.d/$(name).fish) \
	completions/cite-tools.zsh:$(ZSH_FUNCTIONS)/_cite-tools \
	$(foreach page,$(wildcard man/*),\
		$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach file,$(DOCUMENTS),$(file):share/doc/cite-tools/$(file))
# Not every shell expands the tilde of PREFIX=~/.local.
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: all
	@for entry in $(MANIFEST); do \
		[ -x $${entry%:*} ] && mode=755 || mode=644; \
		install -D -m $$mode $${entry%:*} "$(ROOT)/$${entry#*:}" || exit; \
	done
	@echo "Installed in $(ROOT)"

uninstall:
	@for entry in $(MANIFEST); do rm -f "$(ROOT)/$${entry#*:}" || exit; done
	@[ ! -d "$(ROOT)/share/doc/cite-tools" ] || \
		find "$(ROOT)/share/doc/cite-tools" -type d -empty -delete

dist:
	@mkdir -p $(BUILD)
	git ls-files -z >$(BUILD)/tracked
	tar -czf $(BUILD)/cite-tools-$(VERSION).tar.gz --owner=0 --group=0 \
		--transform 's,^,cite-tools-$(VERSION)/,' --null -T $(BUILD)/tracked

deb:
	@.ci/need $(PACKAGES) dpkg-dev
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s -j$(JOBS) install DESTDIR=$(BUILD)/deb/debian/cite-tools \
		PREFIX=/usr ZSH_FUNCTIONS=share/zsh/vendor-completions >/dev/null
	@.ci/deb $(BUILD)/deb $(VERSION)

clean:
	rm -rf $(BUILD)

.PHONY: all drivers setup audit test coverage fuzz bench lint fit format \
	install uninstall dist deb clean
.SECONDARY:
.DELETE_ON_ERROR:

-include $(SOURCES:%.c=$(BUILD)/obj/%.d)
