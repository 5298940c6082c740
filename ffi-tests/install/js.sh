#!/usr/bin/env bash
# Installs the npm package as a user would, checks a program against its types, and runs it.
#
#     js.sh [ROUTE...]
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"

route_tarball() {
    local version
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$checkout/Cargo.toml")
    in_checkout js
    npm init --yes >/dev/null
    npm install --offline "$checkout/build/dbal-$version.tgz"
    cp "$checkout/bindings/js/test/installed.mts" main.mts
    "$checkout/bindings/js/node_modules/.bin/tsc" --strict --module nodenext main.mts
    node main.mjs | grep -Fx "$version converged 1,0 true" || fail "the program learned wrongly"
}

run_routes "$@"
