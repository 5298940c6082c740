#!/bin/sh
# Prints the C source that defines the runs of runs.h, as constants that can stay in flash.
#
#     embed.sh FOLDER
set -eu
folder=$1

echo '#include "../ffi-tests/recorded/runs.h"'
for class in separator curve disjunction; do
    files=$folder/$class
    rows=$(wc -l <"$files.csv")
    dim=$(awk -F, '{ print NF - 1; exit }' "$files.csv")
    values=$(sed 's/[^,]*$//' "$files.csv")
    answers=$(sed 's/.*,//; s/$/,/' "$files.csv")
    questions=$(sed 's/$/,/' "$files.questions")
    snapshot=$(od -An -v -tu1 "$files.snapshot")
    cat <<SOURCE
static const int16_t ${class}_values[] = {$values};
static const uint8_t ${class}_answers[] = {$answers};
static const uint16_t ${class}_questions[] = {$questions};
static const uint8_t ${class}_snapshot[] = {$(echo "$snapshot" | sed 's/[0-9][0-9]*/&,/g')};
const recorded_run recorded_$class = {
    dbal_$class, $rows, $dim, ${class}_values, ${class}_answers,
    ${class}_questions, sizeof ${class}_questions / sizeof *${class}_questions,
    ${class}_snapshot, sizeof ${class}_snapshot};
SOURCE
done
