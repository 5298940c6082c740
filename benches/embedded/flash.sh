#!/bin/sh
# Prints the flash that an object's calls of dbal bring into a program, and the part of it that
# comes from libgcc and the C library. It lists the symbols, largest first, in STEM.symbols.
#
#     flash.sh STEM LIBRARY TOOL_PREFIX [COMPILER_FLAG...]     reads STEM.o
set -eu
stem=$1 library=$2 tools=$3
shift 3

calls=$("${tools}nm" -u "$stem.o" | awk '$2 ~ /^dbal_/ { print "-u", $2 }')

# The image holds nothing but those calls, so no helper is hidden by having another user.
image_bytes() {
    # shellcheck disable=SC2086 # one argument a word is intended
    "${tools}gcc" "$@" -nostartfiles -Wl,--gc-sections,-e,0 $calls "$library" -o "$stem.image" &&
        "${tools}size" "$stem.image" | awk 'NR == 2 { print $1 + $2 }'
}
own=$(image_bytes "$@" -nodefaultlibs -Wl,--unresolved-symbols=ignore-all)
whole=$(image_bytes "$@")

"${tools}nm" -CS --size-sort -r -t d "$stem.image" |
    awk '!seen[$1]++ { $1 = ""; $2 += 0; print }' >"$stem.symbols"
echo "flash $whole"
echo "helpers $((whole - own))"
