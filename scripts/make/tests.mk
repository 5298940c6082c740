# make test-host        the limits under caps on memory and time, and other floating-point modes
# make test-power-cuts  cuts the detector's save at every byte
# make test-cpp         dbal.hpp under gcc and clang, with and without exceptions
# make test-samples     the fenced blocks of the README and the manual
#
# Those are part of make test, and these of make check-release:
#
# make check-limits     the most labels and the most rows
# make check-misuse     the tests of misuse, growth and an older header under Valgrind
# make check-power-cuts cuts more saves
# make test-released    the samples and examples of version 0.1.0, unchanged, and its header
# make soak             a million mixed calls
#
# These need tools of their own:
#
# make fuzz             each target in fuzz/targets/ for an hour, under ASan; it needs cargo-fuzz
#     SECONDS=n         for so long instead
# make fuzz-calls       one target; also fuzz-snapshot
#     INPUT=file        with one target, run only that input
# make coverage         the share of the lines of src/ that tests reach; it fails under 95%
# make mutants          cargo-mutants on the files in .cargo/mutants.toml; it fails on a survivor
#     MUTANTS=...       more options, such as --iterate to try only the last run's survivors

## Limits and misuse

HOST_TESTS := $(patsubst ffi-tests/%.c,build/%,$(wildcard ffi-tests/host/*.c))
MISUSE_TESTS := misuse pointers

.PHONY: test-host check-limits check-misuse

test-c: test-host
check-release: check-limits check-misuse

# ASan cannot start under a cap on memory.
$(HOST_TESTS): build/%: ffi-tests/%.c ffi-tests/check.h build/libdbal.a include/dbal.h
	@mkdir -p $(@D)
	$(LINK_PROGRAM) -Werror -lm

test-host: $(HOST_TESTS)
	@for program in $^; do echo $$program; $$program || exit 1; done

check-limits: build/host/limits
	$< --thorough

check-misuse: $(MISUSE_TESTS:%=build/valgrind-%) build/valgrind-older_header build/valgrind-growth
	for program in $^; do \
		valgrind -q --error-exitcode=1 --suppressions=ffi-tests/padding.supp $$program || exit 1; \
	done

$(foreach name,$(MISUSE_TESTS),build/tests/$(name)-static build/tests/$(name)-shared \
	build/valgrind-$(name)): ffi-tests/misuse.h

## Power cuts

.PHONY: test-power-cuts check-power-cuts

build/tests/power_cuts: ffi-tests/firmware/power_cuts.c $(FIRMWARE)/slots.c build/libdbal.a \
		include/dbal.h $(C_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(filter %.c %.a,$^) -o $@

test-c: test-power-cuts
test-power-cuts: build/tests/power_cuts
	$<

check-release: check-power-cuts
check-power-cuts: build/tests/power_cuts
	$< --thorough

## C++, which test-machine also runs on the Cortex-M boards

CXXFLAGS ?= -O2
CXX_FLAGS := -std=c++17 -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -Iinclude
CXX_BARE := -fno-exceptions -fno-rtti
CXX_HEADERS := include/dbal.h include/dbal.hpp
CXX_TESTS := $(wildcard ffi-tests/cpp/*.cpp)
CXX_ALONE := ffi-tests/cpp/alone
CXX_SOURCES := $(CXX_TESTS) $(wildcard $(CXX_ALONE)/*.cpp examples-c/*.cpp)
CXX_TEST_PROGRAMS := $(foreach cxx,g++ clang++,build/cpp/$(cxx)/full build/cpp/$(cxx)/bare)
NO_HEAP := $(BUILD)/cpp/no_heap.elf

.PHONY: test-cpp test-cpp-board lint-cpp

test: test-cpp

test-cpp: $(CXX_TEST_PROGRAMS) $(NO_HEAP) build/cpp/quickstart
	@for program in $(CXX_TEST_PROGRAMS) $(NO_HEAP); do echo $$program; $$program || exit 1; done
	build/cpp/quickstart | grep converged
	$(CXX_ALONE)/linked.sh $(NO_HEAP) build/cpp/quickstart
	$(CXX_ALONE)/mistakes.sh g++ $(CXX_FLAGS)
	$(CXX_ALONE)/mistakes.sh clang++ $(CXX_FLAGS)

$(CXX_TEST_PROGRAMS): build/cpp/%: $(CXX_TESTS) ffi-tests/cpp/common.hpp $(CXX_HEADERS) \
		$(C_HEADERS) build/recorded_runs.o build/libdbal.a
	@mkdir -p $(@D)
	$(*D) $(CXX_FLAGS) $(if $(filter bare,$(*F)),$(CXX_BARE)) $(SANITIZE) \
		$(filter %.cpp %.o %.a,$^) -o $@

build/recorded_runs.o: build/recorded_runs.c $(C_HEADERS) include/dbal.h
	$(CC) $(C_FLAGS) -c $< -o $@

build/cpp/quickstart: examples-c/quickstart.cpp $(CXX_HEADERS) build/libdbal.a
	@mkdir -p $(@D)
	$(CXX) $(CXX_FLAGS) $(CXXFLAGS) $< build/libdbal.a -Wl,--gc-sections $(LDFLAGS) -o $@

# Unoptimised, so that the compiler cannot hide a use of the heap. The C driver links no C++ library.
$(NO_HEAP): $(CXX_ALONE)/no_heap.cpp $(CXX_HEADERS) $(BUILD)/libdbal.a
	@mkdir -p $(@D)
	$(CC) $(CXX_FLAGS) $(CXX_BARE) $(BOARD_FLAGS) -c $< -o $(@:.elf=.o)
	$(CC) $(BOARD_FLAGS) $(@:.elf=.o) $(filter %.c,$(BOARD_FILES)) $(BUILD)/libdbal.a \
		-Wl,--gc-sections -o $@

test-machine: $(if $(filter thumb%,$(TARGET)),test-cpp-board)

test-cpp-board: $(NO_HEAP)
	$(EMULATE) $<

lint: lint-cpp

lint-cpp: build/cpp/linted

build/cpp/linted: $(CXX_SOURCES) include/dbal.h include/dbal.hpp ffi-tests/cpp/common.hpp .clang-tidy .clang-format
	@mkdir -p $(@D)
	clang-format --dry-run --Werror $(CXX_SOURCES) include/dbal.hpp ffi-tests/cpp/common.hpp
	clang-tidy --quiet --header-filter='\.hpp$$' $(CXX_SOURCES) -- $(CXX_FLAGS)
	touch $@

## Samples. The Rust ones are doctests, which test-rust runs.

WITH_COMPILERS = C_COMMAND='$(CC) $(TEST_FLAGS)' CXX_COMMAND='$(CXX) $(CXX_FLAGS) $(SANITIZE)'
CHECK_SAMPLES = $(WITH_COMPILERS) ffi-tests/samples/check.sh
# Version 0.1.0.
RELEASED := 4a414286f9e4dc994dd5e515b82d1f266e2fe1bd

.PHONY: test-samples test-released

test: test-samples

test-samples: build/libdbal.a
	ffi-tests/samples/poor_fit.sh
	$(CHECK_SAMPLES) README.md docs/*.md
	$(CHECK_SAMPLES) ffi-tests/samples/faulty.txt 2>/dev/null | grep -x '\(.*\) samples, of which \1 failed'

check-release: test-released

test-released: build/libdbal.a $(VENV)/dbal $(JS_MODULE)
	$(WITH_COMPILERS) $(WITH_CHROMIUM) PYTEST=$(VENV)/bin/pytest \
		ffi-tests/samples/released.sh $(RELEASED)

## Fuzzing

SECONDS := 3600
INPUT :=
FUZZ_TARGETS := $(patsubst fuzz/targets/%.rs,fuzz-%,$(wildcard fuzz/targets/*.rs))

.PHONY: fuzz $(FUZZ_TARGETS) soak lint-fuzz

fuzz: $(FUZZ_TARGETS)

# RUSTC_BOOTSTRAP lets a stable compiler use the sanitiser. Its counters do not link under LTO.
# The drivers' bytes are choices, which gain nothing from the slow tracing of comparisons.
$(FUZZ_TARGETS): fuzz-%:
	RUSTC_BOOTSTRAP=1 CARGO_PROFILE_RELEASE_LTO=false ASAN_OPTIONS=malloc_context_size=2 \
		$(CARGO) fuzz run $* $(INPUT) --no-trace-compares --features libfuzzer-sys/link_libfuzzer -- \
		-max_total_time=$(SECONDS) -max_len=512 -len_control=0 -timeout=60 -print_final_stats=1

soak:
	$(CARGO) test --locked -p dbal-fuzz --test soak -- --ignored --nocapture

check-release: soak

lint: lint-fuzz

lint-fuzz:
	$(CARGO) clippy --locked -p dbal-fuzz --bins --features libfuzzer-sys -- -D warnings

## Coverage and mutants

.PHONY: coverage mutants

coverage:
	C_COMMAND='$(CC) $(C_FLAGS)' scripts/coverage.sh

# Status 3 means that some mutants never ended. Those are caught, but it hides any survivors.
mutants:
	@mkdir -p build
	$(CARGO) mutants --output build $(MUTANTS) || test $$? = 3
	! grep . build/mutants.out/missed.txt
