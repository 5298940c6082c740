#!/bin/sh
# Checks what a static library, for any target, holds and needs. NM names the target's nm.
#
#     sealed.sh LIBRARY
set -eu
library=$1

fail() {
    echo "sealed.sh: $library $1" >&2
    exit 1
}
names() { "${NM:-nm}" --format=just-symbols "$@" "$library" | sort -u; }

# The C toolchain's part: memory functions, and arithmetic under Arm's names or libgcc's.
helpers='mem(cpy|move|set|cmp)|bcmp|__aeabi_(mem|[dfil]|u[il])[a-z0-9]*|__[a-z]+[sd][fi][234]?'

# An allocator would be undefined here, and so would abort, which only a panic path calls.
needed=$(names -u | grep -vxE "$helpers" || true)
[ -z "$needed" ] || fail "needs more than memory functions and arithmetic: $needed"
held=$(names -C | grep -iE 'panic|alloc|unwind' || true)
[ -z "$held" ] || fail "holds: $held"
copies=$(names --defined-only | grep -xE "$helpers" || true)
[ -z "$copies" ] || fail "has its own copy of: $copies"

declared=$(sed -nE 's/^[a-z].*[ *](dbal_[a-z0-9_]+)\(.*/\1/p' include/dbal.h | sort -u)
[ "$(names -g --defined-only)" = "$declared" ] ||
    fail "does not export exactly the header's functions"
