#!/bin/sh
# Turns cargo's static library into one object that exports only dbal_ symbols.
#
#     seal.sh IN.a OUT.o
#
# Cargo's archive also defines sqrt, fmod, memcpy and more, which would replace a C program's own.
# Each function keeps its own section, so a linker's --gc-sections still drops what is unused.
set -eu

roots=$("${READELF:-readelf}" -sW "$1" |
    awk '$5 == "GLOBAL" && $7 != "UND" && $8 ~ /^dbal_/ { print "-u", $8 }')
# shellcheck disable=SC2086 # one argument a word is intended
"${LD:-ld}" -r --gc-sections $roots "$1" -o "$2"
"${OBJCOPY:-objcopy}" -w --keep-global-symbol='dbal_*' -R .llvmbc -R .llvmcmd --strip-debug "$2"
