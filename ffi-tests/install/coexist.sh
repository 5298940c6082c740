#!/usr/bin/env bash
# Links libdbal.a into one program with libm and another Rust static library.
#
#     coexist.sh [gcc] [clang]
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"

coexists() {
    local compiler=$1 sources=$checkout/ffi-tests/install/coexist unsealed
    in_checkout build/libdbal.a
    cp "$checkout/build/libdbal.a" .
    rustc --edition 2024 --crate-type staticlib -O "$sources/other.rs"
    "$compiler" -I"$checkout/include" -c "$sources/main.c"

    # libm comes before the other library, which is unsealed and would replace its functions.
    "$compiler" main.o libdbal.a -lm libother.a -o program
    ./program
    "$compiler" main.o -lm libother.a libdbal.a -o program
    ./program

    # The program tries two functions. This covers the rest.
    ! grep -Fxf <(nm -gj --defined-only libdbal.a) \
        <(nm -Dj --defined-only --without-symbol-versions "$("$compiler" -print-file-name=libm.so.6)") ||
        fail "libdbal.a defines those functions of libm"

    unsealed=$(cd "$checkout" && realpath "$(scripts/compile.sh staticlib)/libdbal.a")
    "$compiler" main.o "$unsealed" -lm libother.a -o program
    [[ $(./program 2>&1) == *SETS_ERRNO* ]] ||
        fail "cargo's own archive passes too, so this check is blind"
}

route_gcc() { coexists gcc; }
route_clang() { coexists clang; }

run_routes "$@"
