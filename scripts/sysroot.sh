#!/bin/sh
# Builds Rust's own libraries for other targets, on a machine where `rustup target add` cannot.
#
#     sysroot.sh FOLDER TARGET...
#
# The builds use FOLDER when DBAL_SYSROOT names it. A target that is up to date costs nothing.
# The libraries' source comes from conda-forge, through micromamba.
set -eu
mkdir -p "$1"
sysroot=$(cd "$1" && pwd)
shift

# Only the source of this very compiler will do.
release=$(rustc --version | cut -d ' ' -f 2)
source=$sysroot/source-$release
[ -d "$source" ] || micromamba create -qy -p "$source" -c conda-forge --no-deps "rust-src=$release"

for target in "$@"; do
    RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked -Cembed-bitcode=yes' \
        cargo build --quiet --release -p alloc --features compiler-builtins-mem --target "$target" \
        --manifest-path "$source/lib/rustlib/src/rust/library/Cargo.toml" \
        --target-dir "$source/build"

    libraries=$sysroot/lib/rustlib/$target/lib
    rm -rf "$libraries"
    mkdir -p "$libraries"
    ln "$source/build/$target/release/deps/"*.rlib "$source/build/$target/release/deps/"*.rmeta "$libraries"
done
