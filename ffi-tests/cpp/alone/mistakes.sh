#!/bin/sh
# Checks that the compiler refuses each mistake in mistakes.cpp, with the word that is marked there.
#
#     mistakes.sh COMPILER FLAGS...
set -eu
source=$(dirname "$0")/mistakes.cpp

"$@" -fsyntax-only "$source"

# One compile serves for all, since each must have an error on its own line.
errors=$(sed 's|// MISTAKE [a-z]*:||' "$source" | "$@" -fsyntax-only -x c++ - 2>&1 || true)
marks=$(grep -no '// MISTAKE [a-z]*' "$source")
echo "$marks" | while IFS=': ' read -r line _ _ word; do
    echo "$errors" | grep -q "^<stdin>:$line:[0-9]*: error:.*$word" ||
        { echo "$source:$line: $1 does not refuse this" >&2 && exit 1; }
done
