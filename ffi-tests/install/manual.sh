#!/usr/bin/env bash
# Runs, as they are written, the commands in the README and the manual that nothing else runs.
# `make test-samples` says when one is missing.
#
#     manual.sh [ROUTE...]
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"

route_install() {
    export PREFIX=$PWD/prefix
    (
        cd "$checkout"
        make install
    )
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig LD_LIBRARY_PATH=$PREFIX/lib
    cp "$checkout/examples-c/quickstart.c" program.c
    # shellcheck disable=SC2046 # one flag a word is intended
    cc program.c $(pkg-config --cflags --libs dbal)
    ./a.out | grep converged
}

# first_sample LANGUAGE PAGE
first_sample() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/ { /^\`\`\`\$/q; /^\`\`\`/!p }" "$checkout/docs/$2"; }

route_getting_started() {
    local DBAL=$checkout
    in_checkout all
    first_sample c c.md >program.c
    cc -I"$DBAL/include" program.c "$DBAL/build/libdbal.a" -o program
    ./program | grep 'is a fault'

    c++ -std=c++17 -I"$DBAL/include" "$DBAL/examples-c/quickstart.cpp" "$DBAL/build/libdbal.a" -o program
    ./program | grep converged

    cargo new first
    cd first
    cargo add dbal --path "$DBAL"
    first_sample rust rust.md >src/main.rs
    cargo run --release | grep 'is a fault'
}

route_examples() {
    local FILE=$PWD/labelled.csv
    { echo a,b,c,d,e,label && cat "$checkout/tests/recorded/separator.csv"; } >"$FILE"
    cd "$checkout"
    cargo run --release --example label_csv -- "$FILE"
    cargo run --release --example threshold
}

route_emulators() {
    cd "$checkout"
    make run TARGET=thumbv7em-none-eabihf PROGRAM=examples-c/design_trials.c | grep '123 456 789'
    make run CPU=Nehalem PROGRAM=examples-c/design_trials.c | grep '123 456 789'
}

route_firmware() {
    local board=examples-c/firmware/board
    local YOUR_FLAGS_AND_SOURCES="--specs=nano.specs --specs=rdimon.specs -nostartfiles -L$board
        -T microbit.ld $board/cortex-m.c examples-c/firmware/fault_finder.c -o $PWD/linked.elf"
    (
        cd "$checkout"
        make run TARGET=thumbv7em-none-eabihf PROGRAM=examples-c/firmware/detector.c | grep resumed
        make run TARGET=thumbv7em-none-eabihf PROGRAM=examples-c/firmware/any_direction.c | grep curve:
        make run TARGET=thumbv7em-none-eabihf PROGRAM=examples-c/firmware/gestures.c | grep converged
        make run TARGET=thumbv6m-none-eabi PROGRAM=examples-c/firmware/fault_finder.c | grep 'leaks in'
        # shellcheck disable=SC2086 # one flag a word is intended
        arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Iinclude $YOUR_FLAGS_AND_SOURCES \
            build/thumbv6m-none-eabi/libdbal.a -Wl,--gc-sections
    )
    "$checkout/scripts/emulate.sh" thumbv6m-none-eabi linked.elf | grep 'leaks in'
}

route_benchmarks() {
    cd "$checkout"
    cargo bench --locked --bench claims -- calibration
    cargo bench --locked --bench claims -- published
}

run_routes "$@"
