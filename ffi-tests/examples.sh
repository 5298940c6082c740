#!/bin/sh
# Checks that the C examples give the right answers.
#
#     examples.sh BUILD_FOLDER
set -eu
build=$1

# Prints its input, and fails unless dbal's line matches $1 and takes under 1/$2 of random's labels.
beats_random() {
    awk -v right="$1" -v factor="$2" '
        /^dbal/ && /converged/ && $0 ~ right { ours = $3 }
        /^random/ { theirs = $3 }
        /^(dbal|random)/ { print }
        END { exit !(ours > 0 && ours * factor < theirs) }'
}
"$build/quickstart" | beats_random ' 0[.][0-9]% of rows wrong' 4
"$build/find_culprits" | beats_random 'culprits 17 88 151 [(]' 1

"$build/watch_stream" | awk '
    { print }
    / converged/ { stops++ } /moved/ { before = stops }
    END { exit !(before > 0 && stops > before && /: 0[.][0-9]% of the last/) }'
"$build/design_trials" | tail -n 1 | grep 'culprits 123 456 789 (converged'
"$build/firmware/gestures" >"$build/firmware/gestures.txt"
"$(dirname "$0")/firmware/outcome.sh" gestures "$build/firmware/gestures.txt"

# Stopped and resumed in new processes, a run ends as one that never stopped.
rm -f "$build/resume.snapshot"
whole=$("$build/resume" "$build/resume.snapshot" 1000)
rm "$build/resume.snapshot"
parts=$(for _ in $(seq 140); do "$build/resume" "$build/resume.snapshot" 1; done)
echo "$whole" | grep converged
[ "$(echo "$whole" | grep '^row')" = "$(echo "$parts" | grep '^row')" ]
