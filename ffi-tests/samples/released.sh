#!/usr/bin/env bash
# Runs a release's samples and examples, unchanged, against this tree. `make test-released` builds
# what they need, and sets C_COMMAND, CXX_COMMAND, PYTEST and CHROMIUM.
#
#     released.sh COMMIT
set -euo pipefail
released=build/released
broken=build/released-broken

# Each check takes the folder that holds the release's files.

c_samples() { LANGUAGES='c cpp' ffi-tests/samples/check.sh "$1"/README.md "$1"/docs/*.md; }

rust_samples() { DBAL_PAGES=$PWD/$1 "$CARGO" test --locked -p ffi-tests --doc; }

python_samples() {
    DBAL_PAGES=$PWD/$1 "$PYTEST" -q -p no:cacheprovider bindings/python/tests -k test_the_samples_run
}

js_samples() { DBAL_PAGES=$PWD/$1 env -C bindings/js node --test test/docs.test.js; }

html_sample() {
    DBAL_PAGES=$PWD/$1 node --test --test-name-pattern="the manual's page" \
        bindings/js/test/browser/module.test.js
}

c_examples() {
    local source
    for source in "$1"/examples-c/*.c; do
        $C_COMMAND "$source" build/libdbal.a -o "${source%.c}" || return
    done
    "$1/ffi-tests/examples.sh" "$1/examples-c"
}

# The release's header comes first, as for a program that was built before this library.
c_header() {
    local compiler flags
    read -r compiler flags <<<"$C_COMMAND"
    # shellcheck disable=SC2086
    $compiler -I"$1/include" $flags ffi-tests/samples/released_header.c build/libdbal.a \
        -o "$1/released_header" && "$1/released_header"
}

cpp_example() {
    $CXX_COMMAND "$1"/examples-*/quickstart.cpp build/libdbal.a -o "$1/quickstart" &&
        "$1/quickstart" | grep converged
}

# On the boards, because the detector resets its own.
firmware_examples() {
    local firmware="FIRMWARE=$1/examples-c/firmware"
    make --silent test-example-detector TARGET=thumbv7em-none-eabihf "$firmware" &&
        make --silent test-example-fault_finder TARGET=thumbv6m-none-eabi "$firmware"
}

rm -rf $released $broken
mkdir -p $released
git archive "$1" README.md docs bindings/python/README.md 'examples-*' ffi-tests/examples.sh \
    include/dbal.h | tar -xm -C $released

# A check that passes on this copy is reading today's files, or none.
cp -R $released $broken
find $broken -type f -exec sed -i 's/dbal/no_such_library/g' {} +

for check in c_samples rust_samples python_samples js_samples html_sample \
    c_examples c_header cpp_example firmware_examples; do
    echo "== $0 $check"
    $check $released
    if $check $broken &>/dev/null; then
        echo "$0: $check also passes on files that are broken" >&2
        exit 1
    fi
done
