#!/bin/sh
# Checks what a firmware example printed.
#
#     outcome.sh EXAMPLE OUTPUT_FILE
set -eu

case $1 in
detector)
    # It resumes once, with every label that it had saved, goes on learning, and ends up right on
    # 92% of the readings. A lamp that never lit would be right on about 75%.
    awk '
        !/^saved/ { print }
        /^started/ { starts++ }
        /^saved/ && $3 != ++labels { gaps++ }
        /^resumed/ { resumes++; kept = $3; gaps += $3 != labels }
        /^the lamp/ { accurate = $6 < 0.08 * $10 }
        END { exit !(starts == 1 && resumes == 1 && !gaps && kept > 0 && labels > kept && accurate) }
    ' "$2"
    ;;
any_direction)
    # A lamp that never lit would be wrong on 15% of the readings.
    awk '
        { print; error[$1] = $6 / $10 }
        END { exit !(NR == 2 && error["curve:"] < 0.03 && error["separator:"] > 0.1) }
    ' "$2"
    ;;
gestures)
    awk '
        { print }
        / labels$/ && $2 > 0 { gestures++ }
        /^converged/ { accurate = $4 < 0.02 * $6 }
        END { exit !(gestures == 5 && accurate) }
    ' "$2"
    ;;
fault_finder) grep -x '[0-9][0-9] trials: leaks in 9 70 113' "$2" ;;
*) exit 2 ;;
esac
