# `make` builds the programs into bin/. README.md lists the other targets.

VERSION := 3.0.0
PREFIX ?= /usr/local
ZSH_FOLDER ?= site-functions
BIN ?= bin
CFLAGS ?= -O2 -g

.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

TOOLS := $(sort $(basename $(notdir $(wildcard src/rg-*))))
PROGRAMS := $(addprefix $(BIN)/,$(TOOLS))
OBJ := $(BIN)/obj

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
SYSTEM := $(if $(findstring linux,$(filter-out %musl,$(MACHINE))),linux,posix)

# `make static` sets STATIC, and has other libraries in place of those that are only shared.
STATIC :=
ifdef STATIC
override CPPFLAGS += -DRG_STATIC
override LDFLAGS += -static -s
INFLATE := -lz
INFLATE_HEADER := zlib.h=zlib1g-dev
else
INFLATE := -lisal
INFLATE_HEADER := isa-l/igzip_lib.h=libisal-dev
endif

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wvla -Wno-missing-field-initializers -Wno-psabi
# Contraction would fuse operations that double-double arithmetic needs rounded apart.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -DRG_VERSION='"$(VERSION)"' -Icommon -pthread \
	-ffp-contract=off -fno-math-errno $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LIBRARIES := -Wl,--as-needed -lcsv $(INFLATE) -lutf8proc -lRmath -lm
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

HEADERS := csv.h=libcsv-dev $(INFLATE_HEADER) utf8proc.h=libutf8proc-dev Rmath.h=r-mathlib \
	simde/x86/avx2.h=libsimde-dev
PACKAGES = gcc libc6-dev $(foreach pair,$(HEADERS),$(lastword $(subst =, ,$(pair)))) \
	zlib1g-dev gnuplot-nox bats bats-assert bats-support mandoc parallel python3

VARIANT_SOURCES := $(wildcard common/kernel/variant/*.c)
COMMON_SOURCES := $(filter-out common/base/system_%,$(wildcard common/*/*.c)) \
	$(wildcard common/base/system_$(SYSTEM).c) $(VARIANT_SOURCES)
COMMON_OBJECTS := $(patsubst %.c,$(OBJ)/%.o,$(COMMON_SOURCES))
ifneq ($(filter x86_64%,$(MACHINE)),)
AVX2_FLAGS := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mpclmul
AVX512_FLAGS := $(AVX2_FLAGS) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi2
COMMON_OBJECTS += $(foreach set,avx2 avx512,$(patsubst %.c,$(OBJ)/%.$(set).o,$(VARIANT_SOURCES)))
ifndef STATIC
LIBRARIES += -lsleef
HEADERS += sleef.h=libsleef-dev
endif
endif
COMMON := $(OBJ)/libcommon.a

objects_of = $(patsubst %.c,$(OBJ)/%.o,$(wildcard $(1).c $(1)/*.c))

.PHONY: all
all: $(PROGRAMS)

$(PROGRAMS): $(BIN)/%: $$(call objects_of,src/$$*) $(COMMON)
	$(LINK)

# The same programs on the plain POSIX forms of base/system.h, for the tests.
.PHONY: posix
posix: $(addprefix $(OBJ)/posix/,$(TOOLS))

$(OBJ)/posix/rg-%: $$(call objects_of,src/rg-$$*) $(OBJ)/common/base/system_posix.o $(COMMON)
	@mkdir -p $(@D)
	$(LINK)

$(COMMON): $(COMMON_OBJECTS) $(OBJ)/sources
	rm -f $@
	$(AR) qcs $@ $(COMMON_OBJECTS)

$(OBJ)/%.avx2.o: %.c $(OBJ)/flags | $(OBJ)/headers-found
	@mkdir -p $(@D)
	$(COMPILE) $(AVX2_FLAGS) -MMD -MP -c -o $@ $<

$(OBJ)/%.avx512.o: %.c $(OBJ)/flags | $(OBJ)/headers-found
	@mkdir -p $(@D)
	$(COMPILE) $(AVX512_FLAGS) -MMD -MP -c -o $@ $<

$(OBJ)/%.o: %.c $(OBJ)/flags | $(OBJ)/headers-found
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Times cannot show that a flag has changed or that a source has gone, so a file records each.
# It is written again, and what depends on it is rebuilt, only when it is no longer true.
RECORD_flags := $(strip $(COMPILE) $(AVX512_FLAGS) $(LDFLAGS) $(LIBRARIES) $(LDLIBS))
RECORD_sources := $(sort $(COMMON_OBJECTS:$(OBJ)/%=%) $(wildcard src/*.c src/*/*.c))
ifneq ($(RECORD_flags),$(strip $(file <$(OBJ)/flags)))
.PHONY: $(OBJ)/flags
endif
ifneq ($(RECORD_sources),$(strip $(file <$(OBJ)/sources)))
.PHONY: $(OBJ)/sources
endif

$(OBJ)/flags $(OBJ)/sources:
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(RECORD_$(@F)))' >$@

$(OBJ)/headers-found: | $(filter setup,$(MAKECMDGOALS))
	@missing=$$(command -v $(firstword $(CC)) >/dev/null || echo ' gcc'); \
	for pair in $(HEADERS); do \
		$(CC) $(CPPFLAGS) -DMATHLIB_STANDALONE -E -include $${pair%=*} -x c /dev/null >/dev/null 2>&1 \
			|| missing="$$missing $${pair#*=}"; \
	done; \
	test -z "$$missing" || { echo "Missing packages:$$missing. 'make setup' installs them." >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

# Installs those of the Debian packages in $(1) that are missing.
define install_packages
	@missing=$$(for package in $(1); do \
		dpkg-query -Wf '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; \
	done); \
	as_root="$$(test "$$(id -u)" = 0 || echo sudo) env DEBIAN_FRONTEND=noninteractive"; \
	test -z "$$missing" || { $$as_root apt-get update \
		&& $$as_root apt-get install -y --no-install-recommends $$missing; }
endef

.PHONY: setup demo clean
setup:
	$(call install_packages,$(PACKAGES))

demo test: export PATH := $(abspath $(BIN)):$(PATH)
demo: SHELL := bash -o pipefail
demo: all
	@printf '\n== Shear sonic from the other logs, scored on a well that the fit has not seen\n'
	rg-design -y DTS -x 'GR,NPHI,RHOB,DT,log10(RT)' --where WELL!=B-2 samples/wells.csv \
		| rg-linfit -o $(OBJ)/dts.model
	rg-summary $(OBJ)/dts.model
	grep -e ^WELL -e ^B-2 samples/wells.csv | rg-predict $(OBJ)/dts.model | rg-metrics
	@printf '\n== Net pay, scored on a fifth of the rows that the fit has not seen\n'
	rg-split --part train samples/logs.csv | rg-design | rg-logfit -o $(OBJ)/pay.model
	rg-summary $(OBJ)/pay.model
	rg-split --part test samples/logs.csv | rg-predict $(OBJ)/pay.model | rg-metrics

clean:
	rm -rf $(OBJ) $(PROGRAMS) $(BIN)/rg-tools[-_]* samples/*/out

# Installing and packaging

DATA := $(DESTDIR)$(PREFIX)/share
PAGES := $(notdir $(wildcard man/*.[1-7]))
SAMPLES = $(shell find samples -name out -prune -o -type f ! -name '.*' -print)
SOURCES = $(shell find Makefile README.md CHANGELOG.md .c* .lintr .shellcheckrc common src tests man samples \
	-name out -prune -o -name __pycache__ -prune -o -type f -print) bin/.gitignore
page_path = $(DATA)/man/man$(subst .,,$(suffix $(1)))/$(1)

.PHONY: install uninstall dist static deb
install: all
	install -Dm755 -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	@$(foreach page,$(PAGES),install -Dm644 man/$(page) "$(call page_path,$(page))" &&) true
	@$(foreach file,$(SAMPLES),install -Dm$(if $(filter %.sh,$(file)),755,644) $(file) "$(DATA)/rg-tools/$(file)" &&) true
	install -Dm644 -t "$(DATA)/doc/rg-tools" README.md CHANGELOG.md
	@for tool in $(TOOLS); do \
		$(BIN)/$$tool --completions bash > $(OBJ)/completion \
		&& install -Dm644 $(OBJ)/completion "$(DATA)/bash-completion/completions/$$tool" \
		&& $(BIN)/$$tool --completions zsh > $(OBJ)/completion \
		&& install -Dm644 $(OBJ)/completion "$(DATA)/zsh/$(ZSH_FOLDER)/_$$tool" || exit 1; \
	done; rm $(OBJ)/completion

uninstall:
	rm -f $(foreach tool,$(TOOLS),"$(DESTDIR)$(PREFIX)/bin/$(tool)" \
		"$(DATA)/bash-completion/completions/$(tool)" "$(DATA)/zsh/$(ZSH_FOLDER)/_$(tool)") \
		$(foreach page,$(PAGES),"$(call page_path,$(page))")
	rm -rf "$(DATA)/rg-tools" "$(DATA)/doc/rg-tools"

dist:
	@mkdir -p $(BIN)
	@tar --owner=0 --group=0 --transform 's,^,rg-tools-$(VERSION)/,' \
		-czf $(BIN)/rg-tools-$(VERSION).tar.gz $(sort $(SOURCES))
	@echo Made $(BIN)/rg-tools-$(VERSION).tar.gz

# The archive holds the libraries' code, and so their licences too. rg-tools(7) says what those ask.
STATIC_NAME := rg-tools-$(VERSION)-static
STATIC_PACKAGES := libc6-dev libcsv-dev zlib1g-dev libutf8proc-dev r-mathlib libsimde-dev
static: LICENCES := $(OBJ)/$(STATIC_NAME)/share/doc/rg-tools/licences
static:
	rm -rf $(OBJ)/$(STATIC_NAME)
	$(MAKE) install STATIC=yes BIN=$(OBJ)/static DESTDIR=$(OBJ) PREFIX=/$(STATIC_NAME)
	install -Dm644 -t $(LICENCES) /usr/share/common-licenses/GPL-2 /usr/share/common-licenses/LGPL-2.1
	$(foreach package,$(STATIC_PACKAGES),cp /usr/share/doc/$(package)/copyright $(LICENCES)/$(package) &&) true
	dpkg-query -W $(STATIC_PACKAGES) > $(LICENCES)/versions
	tar --owner=0 --group=0 -C $(OBJ) -czf $(BIN)/$(STATIC_NAME).tar.gz $(STATIC_NAME)
	@echo Made $(BIN)/$(STATIC_NAME).tar.gz

# dpkg-shlibdeps reads the run-time dependencies off the programs, and wants a control file to exist.
deb: ROOT := $(abspath $(OBJ))/debian/rg-tools
deb: all
	@command -v dpkg-shlibdeps >/dev/null || { echo 'Missing package: dpkg-dev.' >&2; exit 1; }
	rm -rf $(OBJ)/debian
	$(MAKE) install DESTDIR=$(ROOT) PREFIX=/usr ZSH_FOLDER=vendor-completions
	strip $(ROOT)/usr/bin/* && gzip -9n $(ROOT)/usr/share/man/*/*
	mkdir $(ROOT)/DEBIAN && touch $(OBJ)/debian/control
	cd $(OBJ) && depends=$$(dpkg-shlibdeps -O $(ROOT)/usr/bin/*) && printf '%s\n' \
		'Package: rg-tools' 'Version: $(VERSION)' 'Section: math' 'Priority: optional' \
		"Architecture: $$(dpkg --print-architecture)" 'Maintainer: The rg-tools developers' \
		"Depends: $${depends#*=}" 'Recommends: gnuplot-nox | gnuplot' 'Suggests: make, parallel' \
		'Description: linear and logistic regression as Unix filters' > $(ROOT)/DEBIAN/control
	dpkg-deb --root-owner-group --build $(ROOT) $(BIN)

include tests/checks.mk

-include $(wildcard $(OBJ)/*/*.d $(OBJ)/*/*/*.d $(OBJ)/common/kernel/variant/*.d)
