# make install           the headers, the libraries, and the pkg-config and CMake packages
# make uninstall         remove them
# make dist              the same files and the examples, as an archive in build/
#     TARGET=...         with any of those, that target's library
# make test-install      one way to install for each language, in clean folders
# make test-install-all  every way

## Installing

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

HEADERS := $(wildcard include/*)
DIST = dbal-$(VERSION)-$(or $(TARGET),$(shell rustc --print host-tuple))

# The packages hold only relative paths, so an installed tree can be moved.
FILL_IN = sed -e 's|@dbal_VERSION@|$(VERSION)|' \
	-e "s|@INCLUDE_FROM_LIB@|$$(realpath -ms --relative-to='$(LIBDIR)' '$(INCLUDEDIR)')|"
LIB = '$(DESTDIR)$(LIBDIR)'

.PHONY: install uninstall dist

install: $(LIBRARIES)
	install -Dm644 -t '$(DESTDIR)$(INCLUDEDIR)' $(HEADERS)
	install -Dm644 -t $(LIB) $(BUILD)/libdbal.a
ifndef BARE_METAL
	install -m755 $(BUILD)/libdbal.so $(LIB)/libdbal.so.$(VERSION)
	ln -sf libdbal.so.$(VERSION) $(LIB)/$(SONAME)
	ln -sf $(SONAME) $(LIB)/libdbal.so
endif
	$(call install_template,dbal.pc,pkgconfig)
	$(call install_template,dbal-config.cmake,cmake/dbal)
	$(call install_template,dbal-config-version.cmake,cmake/dbal)

install_template = $(FILL_IN) scripts/cmake/$1.in | install -Dm644 /dev/stdin $(LIB)/$2/$1

uninstall:
	rm -f $(HEADERS:include/%='$(DESTDIR)$(INCLUDEDIR)'/%)
	rm -f $(addprefix $(LIB)/,libdbal.a libdbal.so $(SONAME) libdbal.so.$(VERSION) pkgconfig/dbal.pc)
	rm -rf $(LIB)/cmake/dbal

dist: $(LIBRARIES)
	rm -rf build/$(DIST)
	$(MAKE) install DESTDIR=build/$(DIST) LIBDIR=/lib INCLUDEDIR=/include
	mkdir -p build/$(DIST)/share/doc/dbal
	cp -R README.md CHANGELOG.md docs examples-c build/$(DIST)/share/doc/dbal
	tar -czf build/$(DIST).tar.gz -C build --owner=0 --group=0 $(DIST)
	rm -r build/$(DIST)

## A language adds ffi-tests/install/LANGUAGE.sh, and a line to test-install.

INSTALL_TESTS := $(filter-out %/common.sh,$(wildcard ffi-tests/install/*.sh))

.PHONY: test-install test-install-all test-cmake-cross

test-install: all
	ffi-tests/install/c.sh cmake_prefix
	ffi-tests/install/cpp.sh cmake_prefix
	ffi-tests/install/rust.sh package
	ffi-tests/install/js.sh tarball
	ffi-tests/install/python.sh wheel
	ffi-tests/install/coexist.sh

test-install-all: all
	for script in $(INSTALL_TESTS); do $$script || exit 1; done

check-release: test-install-all

test-cross: test-cmake-cross

test-cmake-cross:
	ffi-tests/install/c.sh cmake_targets cmake_cross
