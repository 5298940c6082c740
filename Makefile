# make                the C libraries, in build/
# make demo           the two C examples
# make test           all the quick tests
# make lint           formatters and linters; .ci/run installs what they need
# make header         regenerate include/dbal.h
# make figures        the paper's two figures, in docs/figures/
# make check-release  the slow checks; DATA=folder adds the real data sets
#
# Each file in scripts/make/ begins with a list of its own goals:
#
# cross.mk            other machines: make TARGET=..., run, sysroot, test-cross
# install.mk          make install, uninstall, dist, test-install
# bindings.mk         the Python and npm packages: make wheel, js, and their tests
# tests.mk            the parts of make test; and make fuzz, coverage, mutants
# bench.mk            make bench, size

CARGO ?= cargo
CFLAGS ?= -O2
PYTHON ?= python3
CARGO_TARGET_DIR ?= target

# Other tools set TARGET in the environment, so only the command line counts.
TARGET :=
BUILD := build$(TARGET:%=/%)
BARE_METAL := $(findstring -none-,$(TARGET))

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# The ABI may change with the minor version.
SONAME := libdbal.so.$(basename $(VERSION))
LIBRARIES := $(BUILD)/libdbal.a $(if $(BARE_METAL),,$(BUILD)/libdbal.so)

C_FLAGS = -std=c99 -Wall -Wextra -Wconversion -pedantic -Iinclude $(CFLAGS)
SANITIZE := -g -fsanitize=address,undefined -fno-sanitize-recover=all
TEST_FLAGS = $(C_FLAGS) -Werror $(SANITIZE)
LINK_PROGRAM = $(CC) $(C_FLAGS) $< build/libdbal.a -Wl,--gc-sections $(LDFLAGS) -o $@

RUST_SOURCES := Cargo.toml Cargo.lock $(shell find src -name '*.rs')
C_SOURCES = $(shell find benches examples-c ffi-tests scripts -name '*.c')
C_HEADERS = $(shell find benches examples-c ffi-tests -name '*.h')
C_TESTS := $(basename $(notdir $(wildcard ffi-tests/*.c)))
C_TEST_PROGRAMS := $(C_TESTS:%=build/tests/%-static) $(C_TESTS:%=build/tests/%-shared)
C_EXAMPLES := $(patsubst examples-c/%.c,build/%,$(wildcard examples-c/*.c)) build/firmware/gestures
VENV := build/venv

.PHONY: all demo test test-rust test-c lint header figures check-release clean
.DELETE_ON_ERROR:

all: $(LIBRARIES)

# In this order, because a file's rules name the variables of those before it.
include $(patsubst %,scripts/make/%.mk,cross install bindings tests bench)

export CARGO CARGO_TARGET_DIR

$(BUILD)/libdbal.a: $(RUST_SOURCES) scripts/compile.sh scripts/seal.sh
	$(BINUTILS) scripts/seal.sh $(BUILD) $(TARGET)

$(BUILD)/libdbal.so: $(BUILD)/libdbal.a
	$(CC) -shared -Wl,-soname,$(SONAME),-z,defs,-z,noexecstack $(LDFLAGS) $(BUILD)/dbal.o -o $@
	ln -sf libdbal.so $(BUILD)/$(SONAME)

build/%: examples-c/%.c build/libdbal.a include/dbal.h
	@mkdir -p $(@D)
	$(LINK_PROGRAM)

demo: build/quickstart build/find_culprits
	@echo; echo "A separator: examples-c/quickstart.c"; build/quickstart
	@echo; echo "A disjunction, with flaky trials: examples-c/find_culprits.c"; build/find_culprits

test: test-rust test-c

test-rust:
	$(CARGO) test --locked --workspace

test-c: all $(C_TEST_PROGRAMS) $(C_EXAMPLES)
	@for program in $(C_TEST_PROGRAMS); do echo $$program; $$program || exit 1; done
	ffi-tests/symbols.sh build
	ffi-tests/examples.sh build

build/tests/%-static: ffi-tests/%.c ffi-tests/check.h build/libdbal.a include/dbal.h
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $< build/libdbal.a -o $@

build/tests/%-shared: ffi-tests/%.c ffi-tests/check.h build/libdbal.so include/dbal.h
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $< -Lbuild -ldbal -Wl,-rpath,'$$ORIGIN/..' -o $@

header:
	UPDATE_HEADER=1 $(CARGO) test -p ffi-tests --test header

$(VENV)/installed: benches/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q -r $<
	touch $@

lint: $(VENV)/installed
	$(CARGO) fmt --all --check
	rustfmt --check ffi-tests/install/coexist/other.rs
	$(CARGO) clippy --locked --workspace --all-targets --features capi -- -D warnings
	$(CARGO) clippy --locked --features standalone -- -D warnings
	RUSTDOCFLAGS=-Dwarnings $(CARGO) doc --locked --no-deps
	$(CC) $(C_FLAGS) -Werror -ffreestanding -fsyntax-only include/dbal.h
	$(CXX) -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c++ include/dbal.h
	clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)
	clang-tidy --quiet $(C_SOURCES) -- $(C_FLAGS)
	shellcheck -x .ci/run $(shell find benches ffi-tests scripts -name '*.sh')
	$(VENV)/bin/ruff format --no-cache --check benches
	$(VENV)/bin/ruff check --no-cache benches
	$(VENV)/bin/mypy --config-file benches/mypy.ini --cache-dir build/mypy benches

figures: $(VENV)/installed
	$(CARGO) bench --locked --bench figures > build/figures.csv
	$(VENV)/bin/python benches/plot_figures.py build/figures.csv docs/figures

build/round: benches/round.c build/libdbal.a include/dbal.h
	$(LINK_PROGRAM)

build/valgrind-%: ffi-tests/%.c ffi-tests/check.h build/libdbal.a include/dbal.h
	$(LINK_PROGRAM)

check-release: test build/valgrind-learning
	valgrind -q --error-exitcode=1 build/valgrind-learning
	$(CARGO) bench --locked --bench claims -- $(DATA:%=--data %)

clean:
	rm -rf build $(CARGO_TARGET_DIR)
