# make test-host      the limits under caps on memory and time, and other floating-point modes
# make check-limits   also the most labels and the most rows; part of make check-release
# make check-misuse   the tests of misuse under Valgrind; part of make check-release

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

check-misuse: $(MISUSE_TESTS:%=build/valgrind-%)
	for program in $^; do \
		valgrind -q --error-exitcode=1 --suppressions=ffi-tests/padding.supp $$program || exit 1; \
	done

$(foreach name,$(MISUSE_TESTS),build/tests/$(name)-static build/tests/$(name)-shared \
	build/valgrind-$(name)): ffi-tests/misuse.h
