#!/usr/bin/env bash
# Depends on the crate as a user would, and runs the examples on the front page of its docs.
#
#     rust.sh [ROUTE...]
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"
export CARGO_TARGET_DIR=target

# The arguments tell `cargo add` where dbal is.
use_crate() {
    cargo new --quiet --lib --vcs none user
    cd user
    cargo add --quiet dbal "$@"
    grep '^//!' "$checkout/src/lib.rs" >src/lib.rs
    cargo test --quiet --release --doc | grep 'result: ok\. [1-9]' || fail "no example passed"
}

route_package() {
    cargo package --quiet --locked --allow-dirty --manifest-path "$checkout/Cargo.toml"
    mkdir dbal
    tar -xzf target/package/dbal-*.crate -C dbal --strip-components=1
    use_crate --path "$PWD/dbal"
}

route_git() { use_crate --git "$git_url" --rev "$(commit)"; }

run_routes "$@"
