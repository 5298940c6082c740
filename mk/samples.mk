# make test-samples   the fenced blocks of the README and the manual; part of make test
#
# The Rust ones are doctests, which test-rust runs.

CHECK_SAMPLES = C_COMMAND='$(CC) $(TEST_FLAGS)' CXX_COMMAND='$(CXX) $(CXX_FLAGS) $(SANITIZE)' \
	ffi-tests/samples/check.sh

.PHONY: test-samples

test: test-samples

test-samples: build/libdbal.a
	ffi-tests/samples/poor_fit.sh
	$(CHECK_SAMPLES) README.md docs/*.md
	$(CHECK_SAMPLES) ffi-tests/samples/faulty.txt 2>/dev/null | grep -x '\(.*\) samples, of which \1 failed'
