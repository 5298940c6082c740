#!/bin/sh
# Checks what the built libraries hold and need.
#
#     symbols.sh BUILD_FOLDER
set -eu
build=$1

fail() {
    echo "symbols.sh: $1" >&2
    exit 1
}
names() { nm "$@" | awk 'NF >= 2 { sub(/@.*/, "", $NF); print $NF }' | sort -u; }

ffi-tests/sealed.sh "$build/libdbal.a"
declared=$(names -g --defined-only "$build/libdbal.a")
[ "$(names -D --defined-only "$build/libdbal.so")" = "$declared" ] ||
    fail "libdbal.so does not export exactly the header's functions"

# holds_only PROGRAM CLASS UNUSED_CODE
holds_only() {
    nm "$build/$1" | grep -qi "$2.*Posterior" || fail "$1 shows no $2 code, so this check is blind"
    ! nm "$build/$1" | grep -iE "$3" || fail "$1 holds code that it does not use"
}
holds_only find_culprits disjunction 'separator|panel|paper|inspect|stream|trials|snapshot'
holds_only quickstart separator 'disjunction|paper|inspect|stream|trials|snapshot'

for name in $declared; do
    grep -q "$name" docs/c-api.md || fail "docs/c-api.md does not mention $name"
done
