# Tests, linters, fuzzers and benchmarks. The top Makefile includes this.

UNITS := $(patsubst %.c,$(OBJ)/%,$(wildcard tests/unit/*.c))
FUZZERS := $(patsubst %.c,$(OBJ)/%,$(wildcard tests/fuzz/*.c))
TESTS ?= tests

.PHONY: test units
test: all units
	RG_BIN=$(abspath $(BIN)) tests/run $(TESTS)

units: $(UNITS)

$(UNITS): %: %.o $(COMMON)
	$(LINK)

LAWS_SECONDS ?= 600

# Each run starts from other seeds, unless SEED is given. LAWS holds more options for check.py.
.PHONY: laws
laws: export PATH := $(abspath $(BIN)):$(PATH)
laws: all
	python3 -B tests/laws/check.py --seed $(or $(SEED),$$(date +%s)) --seconds $(LAWS_SECONDS) $(LAWS)

# Other builds go beside the objects, each in a folder of its own.
build_as = $(MAKE) BIN=$(OBJ)/$(1) CFLAGS='$(2)'
SANITIZERS := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: test-sanitized test-threads test-clang test-arm64 coverage
# By default a sanitizer exits with 1, which many tests expect.
test-sanitized: export ASAN_OPTIONS := exitcode=99
test-sanitized: export UBSAN_OPTIONS := exitcode=99
test-sanitized:
	+RG_INSTRUMENTED=yes $(call build_as,sanitized,$(SANITIZERS)) test

test-threads:
	+RG_INSTRUMENTED=yes $(call build_as,threads,-O1 -g -fsanitize=thread) test TESTS=tests/threads.bats

test-clang:
	+$(call build_as,clang,-O2 -Werror) CC=clang test TESTS='tests/unit.bats tests/reference.bats tests/figures.bats'

test-arm64:
	$(call install_packages,gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
	tests/arm64 $(abspath $(OBJ))/arm64

coverage:
	$(call install_packages,gcovr)
	+RG_INSTRUMENTED=yes $(call build_as,coverage,-O0 -g --coverage -fprofile-update=atomic) test
	gcovr --filter common --filter src --object-directory . $(OBJ)/coverage

C_FILES = $(shell find common src tests -name '*.[ch]')
SHELL_FILES = .ci/run tests/run tests/arm64 $(shell find tests samples -name '*.sh' -o -name '*.bash' -o -name '*.bats')
PYTHON_FILES = $(shell find tests samples -name '*.py')
TIDY_STAMPS = $(patsubst %.c,$(OBJ)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: setup-lint lint format
setup-lint:
	$(call install_packages,clang clang-format clang-tidy libclang-rt-dev shellcheck flake8 mypy r-cran-lintr zsh dpkg-dev git)

lint: $(TIDY_STAMPS)
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck --external-sources $(SHELL_FILES)
	flake8 --max-line-length 120 --extend-ignore E203 $(PYTHON_FILES)
	mypy --strict --ignore-missing-imports --cache-dir $(OBJ)/mypy $(PYTHON_FILES)
	Rscript -e 'print(found <- lintr::lint_dir("tests")); quit(status = length(found) > 0)'
	+$(call build_as,strict,-O2 -Werror) all units

$(OBJ)/tidy/%.ok: %.c $(wildcard common/*/*.h common/*/*/*.h src/*/*.h tests/*/*.h) .clang-tidy $(OBJ)/flags
	@clang-tidy --quiet $< -- $(wordlist 2,99,$(COMPILE)) -Isrc $(if $(findstring variant,$<),$(AVX2_FLAGS)) 2>/dev/null
	@mkdir -p $(@D) && touch $@

format:
	clang-format -i $(C_FILES)

FUZZ_SECONDS ?= 120
FUZZ_LIMIT ?= -max_total_time=$(FUZZ_SECONDS)

.PHONY: fuzz fuzz-replay run-fuzzers
# Clang's check on pointers also objects to NULL + 0, which is how an empty array is walked.
fuzz:
	+$(call build_as,fuzz,$(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow) CC=clang run-fuzzers

fuzz-replay:
	$(MAKE) fuzz FUZZ_LIMIT=-runs=0

run-fuzzers: $(FUZZERS:=.run)

$(OBJ)/tests/fuzz/%.run: $(OBJ)/tests/fuzz/%
	mkdir -p $<.found
	$< $(FUZZ_LIMIT) -verbosity=0 -print_funcs=0 -print_final_stats=1 -max_len=2048 -timeout=10 -artifact_prefix=$<- $<.found tests/fuzz/corpus/$*

$(FUZZERS:=.o): CPPFLAGS += -Isrc
$(FUZZERS): %: %.o $(OBJ)/libtools.a $(COMMON)
	$(LINK) -fsanitize=fuzzer

# Each tool's main() is renamed after it, as rg_las(), for tests/fuzz/tools.h to call.
FUZZED_TOOLS := rg-design rg-las rg-linfit rg-margins rg-predict rg-summary
$(OBJ)/libtools.a: $(FUZZED_TOOLS:%=$(OBJ)/%.callable.o)
	rm -f $@
	$(AR) qcs $@ $^

$(OBJ)/%.callable.o: $$(call objects_of,src/$$*)
	$(LD) -r -o $@ $^
	objcopy --redefine-sym main=$(subst -,_,$*) $@

# The peers, R, Spark and sshd come from conda-forge, through micromamba, into folders of their own:
# Debian's sshd and rsync would install system services. `make test` needs none of them.
PEERS ?= $(OBJ)/peers
SPARK ?= $(OBJ)/spark
SSH_TOOLS ?= $(OBJ)/ssh
R_TOOLS ?= $(OBJ)/r
TABLES ?= $(OBJ)/tables
conda_create = micromamba create --yes --quiet --prefix $(abspath $(1)) --channel conda-forge

$(PEERS)/bin/python:
	$(call conda_create,$(PEERS)) polars numpy pandas pyarrow scikit-learn statsmodels glum \
		r-base r-data.table r-fixest r-glmnet r-mgcv r-marginaleffects

$(R_TOOLS)/bin/Rscript:
	$(call conda_create,$(R_TOOLS)) r-base r-car r-fixest r-glmnet r-logistf r-lpsolve r-nnet r-sandwich \
		r-rocr r-mlmetrics r-modelmetrics

$(SPARK)/bin/spark-submit:
	$(call conda_create,$(SPARK)) pyspark openjdk=17

$(SSH_TOOLS)/bin/sshd:
	$(call conda_create,$(SSH_TOOLS)) openssh rsync

.PHONY: bench crosscheck crosscheck-las test-cluster
bench crosscheck test-cluster: export PATH := $(abspath $(BIN)):$(PATH)
bench test-cluster: export RG_SPARK := $(abspath $(SPARK))
bench: all $(PEERS)/bin/python $(SPARK)/bin/spark-submit
	$(call install_packages,time)
	$(PEERS)/bin/python -B tests/bench/bench.py $(TABLES) $(BENCH)

# Any Python that can import lasio will do.
PYTHON ?= python3
crosscheck-las: all
	$(PYTHON) -B tests/crosscheck/las.py $(BIN) samples/las/*.las

PROBLEMS ?= 600
crosscheck: all $(R_TOOLS)/bin/Rscript
	$(R_TOOLS)/bin/Rscript tests/crosscheck/crosscheck.R $(PROBLEMS) $(SEED)
	$(R_TOOLS)/bin/Rscript tests/crosscheck/questions.R $(PROBLEMS) $(SEED)
	$(R_TOOLS)/bin/Rscript tests/crosscheck/predictions.R $(PROBLEMS) $(SEED)
	$(R_TOOLS)/bin/Rscript tests/crosscheck/absorbed.R $(PROBLEMS) $(SEED)

test-cluster: all $(SPARK)/bin/spark-submit $(SSH_TOOLS)/bin/sshd
	$(call install_packages,parallel)
	RG_SSH=$(abspath $(SSH_TOOLS)) RG_BIN=$(abspath $(BIN)) tests/run tests/cluster

include tests/engines.mk
