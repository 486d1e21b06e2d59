# make            build the programs into build/bin
# make audit      set everything up and audit the example, or REPORT=mine.md
# make test       set everything up and run the tests; TESTS= chooses some
# make lint       check the format and run the linters
# make bench      measure our speed beside the peers'
# make install    honours PREFIX and DESTDIR, as does uninstall

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
TESTS ?= tests
JOBS := $(shell nproc)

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
	nghttp2-server openssl zstd cmark-gfm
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
DRIVER_SOURCES = $(wildcard tests/unit/*.c)
SOURCES = $(LIBRARY_SOURCES) $(wildcard cmd/*.c) $(DRIVER_SOURCES)
PROGRAMS = $(patsubst cmd/%,$(BUILD)/bin/%,$(basename $(wildcard cmd/*)))
DRIVERS = $(DRIVER_SOURCES:tests/unit/%.c=$(BUILD)/unit/%)
C_FILES = $(wildcard cmd/*.c lib/*/*.[ch] tests/*/*.[ch])
SCRIPTS = $(shell grep -rlE '^.!.*\b(ba)?sh$$' .ci cmd examples tests)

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

# Installs those of the packages that are missing, where there is apt.
define install_packages
	@command -v apt-get >/dev/null || exit 0; \
	for package in $(1); do \
		dpkg -s $$package 2>/dev/null | grep -q 'ok installed' || \
		missing="$$missing $$package"; \
	done; \
	[ -n "$$missing" ] || exit 0; \
	echo "Installing:$$missing"; \
	[ "$$(id -u)" = 0 ] || sudo=sudo; \
	$$sudo apt-get update -qq && \
	$$sudo env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --no-install-recommends $$missing >/dev/null
endef

setup:
	$(call install_packages,$(PACKAGES))

audit: setup
	@$(MAKE) -s -j$(JOBS) all
	@$(BUILD)/bin/cite-audit $(if $(REPORT),"$$REPORT",\
		--sources examples/first-audit/sources.jsonl --offline \
		examples/first-audit/report.md)

test:
	$(call install_packages,$(PACKAGES) $(TEST_PACKAGES))
	@$(MAKE) -s -j$(JOBS) all drivers
	@CITE_BUILD=$(BUILD) $(PYTHON) -B -m pytest -c tests/pytest.ini $(TESTS)

lint:
	$(call install_packages,$(PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES))
	@$(MAKE) -s $(BUILD)/ruff/bin/ruff
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SCRIPTS)
	$(BUILD)/ruff/bin/ruff check --no-cache .
	$(BUILD)/ruff/bin/ruff format --no-cache --check .
	mandoc -Tlint -Wwarning man/*
	@$(MAKE) -s -k -j$(JOBS) $(addprefix tidy/,$(filter %.c,$(C_FILES)))

tidy/%:
	clang-tidy --quiet $* -- $(SOURCE_FLAGS) -fno-caret-diagnostics

$(BUILD)/ruff/bin/ruff:
	$(PYTHON) -m venv $(BUILD)/ruff
	$(BUILD)/ruff/bin/pip install --quiet ruff==0.17.8

fit:
	$(call install_packages,$(PACKAGES) python3-numpy)
	@$(MAKE) -s -j$(JOBS) drivers
	CITE_BUILD=$(BUILD) $(PYTHON) -B tests/fit/fit.py "$(DATA)"

format:
	clang-format -i $(C_FILES)

MANUAL = $(foreach page,$(notdir $(wildcard man/*)),\
	share/man/man$(subst .,,$(suffix $(page)))/$(page))

install: all
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	for page in $(MANUAL); do \
		install -D -m 644 man/$${page##*/} "$(DESTDIR)$(PREFIX)/$$page" \
		|| exit; \
	done

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -f $(PROGRAMS:$(BUILD)/%=%) $(MANUAL)

clean:
	rm -rf $(BUILD)

.PHONY: all drivers setup audit test lint fit format install uninstall clean
.SECONDARY:
.DELETE_ON_ERROR:

-include $(SOURCES:%.c=$(BUILD)/obj/%.d)
