#!/bin/sh
# Checks that the header wraps every call, and yet links only what a program uses.
#
#     linked.sh NO_HEAP_PROGRAM QUICKSTART_PROGRAM
set -eu

fail() {
    echo "linked.sh: $1" >&2
    exit 1
}

# holds_only PROGRAM CLASS UNUSED_CODE
holds_only() {
    nm "$1" | grep -qi "$2.*Posterior" || fail "$1 shows no $2 code, so this check is blind"
    ! nm -C "$1" | grep -iE "$3" || fail "$1 holds code that it does not use"
}
holds_only "$1" disjunction 'separator|stream|trials|snapshot|alloc|free|operator (new|delete)'
holds_only "$2" separator 'disjunction|(::|dbal_)(stream|trials)|paper'

# The macros of dbal.h make the calls that take a config's size. The dbal_multiclass_ calls serve
# for a committee of two classes.
sed -nE '/dbal_paper_|dbal_check_header|dbal_committee_|_sized\(/d
    s/^[a-z].*[ *](dbal_[a-z0-9_]+)\(.*/\1/p' include/dbal.h |
    while read -r name; do
        grep -qw "$name" include/dbal.hpp || fail "dbal.hpp does not wrap $name"
    done
