# make test-cpp   dbal.hpp under gcc and clang, with and without exceptions; part of make test
# make lint-cpp   part of make lint
#
# On the Cortex-M boards, test-machine also runs a C++ program.

CXXFLAGS ?= -O2
CXX_FLAGS := -std=c++17 -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -Iinclude
CXX_BARE := -fno-exceptions -fno-rtti
CXX_HEADERS := include/dbal.h include/dbal.hpp
CXX_TESTS := $(wildcard ffi-tests/cpp/*.cpp)
CXX_ALONE := ffi-tests/cpp/alone
CXX_SOURCES := $(CXX_TESTS) $(wildcard $(CXX_ALONE)/*.cpp examples-cpp/*.cpp)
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

build/cpp/quickstart: examples-cpp/quickstart.cpp $(CXX_HEADERS) build/libdbal.a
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

lint-cpp:
	clang-format --dry-run --Werror $(CXX_SOURCES) include/dbal.hpp ffi-tests/cpp/common.hpp
	clang-tidy --quiet --header-filter='\.hpp$$' $(CXX_SOURCES) -- $(CXX_FLAGS)
