#!/usr/bin/env bash
# Checks that each C and C++ example tells its user of a poor fit, and only of a poor one.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The examples are left as they are: this stands between them and the library.
cat >"$scratch/flag.c" <<'END'
#include <stdlib.h>

#include "dbal.h"

dbal_result __real_dbal_get_status(const dbal_learner *learner, dbal_status *status);

dbal_result __wrap_dbal_get_status(const dbal_learner *learner, dbal_status *status) {
    dbal_result result = __real_dbal_get_status(learner, status);
    if (getenv("POOR_FIT")) status->poor_fit = 1;
    return result;
}
END
cc -Iinclude -c "$scratch/flag.c" -o "$scratch/flag.o"

# Only `resume` reads the arguments.
run() { "$scratch/example" "$scratch/snapshot" 1000; }

for example in examples-c/*.c examples-c/*.cpp; do
    cc -Iinclude -c "$example" -o "$scratch/example.o"
    c++ "$scratch"/{example,flag}.o build/libdbal.a -Wl,--wrap=dbal_get_status -o "$scratch/example"
    good=$(run)
    poor=$(POOR_FIT=1 run)
    if [[ $good == *"poor fit"* || $poor != *"poor fit"* ]]; then
        echo "$example does not say when the fit is poor" >&2
        exit 1
    fi
done
