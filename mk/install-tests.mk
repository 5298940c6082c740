# make test-install      one way to install for each language, in clean folders
# make test-install-all  every way
#
# A language adds install-tests/LANGUAGE.sh, and a line to test-install.

INSTALL_TESTS := $(filter-out %/common.sh,$(wildcard install-tests/*.sh))

.PHONY: test-install test-install-all test-cmake-cross

test-install: all
	install-tests/c.sh cmake_prefix
	install-tests/cpp.sh cmake_prefix
	install-tests/rust.sh package
	install-tests/js.sh tarball
	install-tests/python.sh wheel
	install-tests/coexist.sh

test-install-all: all
	for script in $(INSTALL_TESTS); do $$script || exit 1; done

check-release: test-install-all

test-cross: test-cmake-cross

test-cmake-cross:
	install-tests/c.sh cmake_targets cmake_cross
