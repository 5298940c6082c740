#!/bin/sh
# Checks that the C examples, and the README's copy of one, give the right answers.
#
#     examples.sh BUILD_FOLDER
set -eu
build=$1

cmp "$build/readme.c" examples-c/quickstart.c

# Prints its input, and fails unless dbal's line matches $1 and takes under 1/$2 of random's labels.
beats_random() {
    awk -v right="$1" -v factor="$2" '
        /^dbal/ && /converged/ && $0 ~ right { ours = $3 }
        /^random/ { theirs = $3 }
        /^(dbal|random)/ { print }
        END { exit !(ours > 0 && ours * factor < theirs) }'
}
"$build/readme" | beats_random ' 0[.][0-9]% of rows wrong' 4
"$build/find_culprits" | beats_random 'culprits 17 88 151 [(]' 1
