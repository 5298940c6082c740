#!/bin/sh
# Measures the line coverage of src/ with cargo-llvm-cov, and fails if it is under 95%.
#
# Only the Rust and C tests that use the public interfaces count. The unit tests are not compiled,
# so no line of test code can pass for a covered line of the library.
set -eu
export CARGO_TARGET_DIR="$CARGO_TARGET_DIR/llvm-cov"
built=$PWD/build/coverage
library=$(realpath -m "$CARGO_TARGET_DIR/coverage")

settings=$("$CARGO" llvm-cov show-env --sh)
eval "$settings"
"$CARGO" llvm-cov clean --workspace --profile coverage

"$CARGO" test --locked --profile coverage --test '*'

# Nothing unwinds, but with no link-time optimisation `core` still names the routine that would.
"$CARGO" rustc --locked --profile coverage --lib --features standalone --crate-type cdylib -- \
    -Clink-args='-lc -Wl,--defsym=rust_eh_personality=0'
mkdir -p "$built"
for source in ffi-tests/*.c; do
    $C_COMMAND "$source" -L"$library" -ldbal -lm -Wl,-rpath,"$library" -o "$built/test"
    "$built/test"
done

"$CARGO" llvm-cov report --profile coverage --show-missing-lines --fail-under-lines 95
