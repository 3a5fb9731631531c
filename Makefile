# `make` builds the programs into bin/. README.md lists the other targets.

VERSION := 1.0.0
PREFIX ?= /usr/local
BIN ?= bin
CFLAGS ?= -O2 -g

.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

TOOLS := $(sort $(basename $(notdir $(wildcard src/rg-*))))
PROGRAMS := $(addprefix $(BIN)/,$(TOOLS))
OBJ := $(BIN)/obj

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wvla -Wno-missing-field-initializers -Wno-psabi
# Contraction would fuse operations that double-double arithmetic needs rounded apart.
COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -DRG_VERSION='"$(VERSION)"' -Icommon -pthread \
	-ffp-contract=off -fno-math-errno $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LIBRARIES := -Wl,--as-needed -lcsv -lz -lutf8proc -lRmath -lm
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

VARIANT_SOURCES := $(wildcard common/kernel/variant/*.c)
COMMON_OBJECTS := $(patsubst %.c,$(OBJ)/%.o,$(wildcard common/*/*.c) $(VARIANT_SOURCES))
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
AVX2_FLAGS := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
COMMON_OBJECTS += $(patsubst %.c,$(OBJ)/%.avx2.o,$(VARIANT_SOURCES))
LIBRARIES += -lsleef
endif
COMMON := $(OBJ)/libcommon.a

objects_of = $(patsubst %.c,$(OBJ)/%.o,$(wildcard $(1).c $(1)/*.c))

.PHONY: all
all: $(PROGRAMS)

$(PROGRAMS): $(BIN)/%: $$(call objects_of,src/$$*) $(COMMON)
	$(LINK)

$(COMMON): $(COMMON_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(OBJ)/%.avx2.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(AVX2_FLAGS) -MMD -MP -c -o $@ $<

$(OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
