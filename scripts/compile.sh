#!/bin/sh
# Compiles the C ABI with cargo, and prints the folder that holds the result.
#
#     compile.sh CRATE_TYPE [RUST_TARGET]
#
# Cargo works in CARGO_TARGET_DIR. DBAL_SYSROOT may name a folder made by sysroot.sh.
set -eu
root=$(dirname "$0")/..
target=${2-}
work=${CARGO_TARGET_DIR:-$root/target}

case $target in
*-none-*) profile=firmware ;;
*) profile=release ;;
esac
if [ -n "$target" ] && [ -n "${DBAL_SYSROOT-}" ]; then
    RUSTFLAGS="${RUSTFLAGS-} --sysroot $(realpath "$DBAL_SYSROOT")"
    export RUSTFLAGS
fi

"${CARGO:-cargo}" rustc --manifest-path "$root/Cargo.toml" --target-dir "$work" --locked --lib \
    --features standalone --crate-type "$1" --profile "$profile" ${target:+--target "$target"}
echo "$work/${target:+$target/}$profile"
