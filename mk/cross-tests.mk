# make test-cross                the checks of every target, and of x86-64 without AVX-512
# make test-machine TARGET=...   those of one target, or with CPU=... of one x86-64 model
#
# A check that is a prerequisite of test-machine runs on them all.

# These have AVX2, SSE4.2 and SSE2 at best.
X86_CPUS := Haswell Nehalem core2duo
CROSS_TESTS := $(BUILD)/ffi-tests/cross

.PHONY: test-cross test-machine test-sealed test-board

test-cross:
	for machine in $(CROSS_TARGETS:%=TARGET=%) $(X86_CPUS:%=CPU=%); do \
		$(MAKE) test-machine $$machine || exit 1; \
	done

check-release: test-cross

test-machine: test-sealed test-board

test-sealed: $(BUILD)/libdbal.a
	NM=$(CROSS)nm ffi-tests/sealed.sh $<

# Every other check trusts that a program's failure reaches the shell.
test-board: $(CROSS_TESTS)/exit_code.elf
	$(EMULATE) $<; test $$? = 42
