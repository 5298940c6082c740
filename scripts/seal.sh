#!/bin/sh
# Builds FOLDER/dbal.o, one object that exports only dbal_ symbols, and FOLDER/libdbal.a from it.
#
#     seal.sh FOLDER [RUST_TARGET]
#
# READELF, LD, OBJCOPY and AR name the target's binutils.
#
# Cargo's archive also defines sqrt, fmod, memcpy and more, which would replace a C program's own.
# Each function keeps its own section, so a linker's --gc-sections still drops what is unused.
set -eu
folder=$1
target=${2-}
archive=$("$(dirname "$0")/compile.sh" staticlib "$target")/libdbal.a
symbols=$("${READELF:-readelf}" -sW "$archive")

# Prints $2, with NAME filled in, for each global symbol that meets the awk condition $1.
for_symbols() {
    echo "$symbols" | awk "\$5 == \"GLOBAL\" && $1 { print \$8 }" | sort -u |
        awk -v text="$2" '{ line = text; gsub(/NAME/, $0, line); print line }'
}
# shellcheck disable=SC2016 # these are awk's fields
exported='$7 != "UND" && $8 ~ /^dbal_/' helper='$7 == "UND" && $8 ~ /^(__|mem|bcmp$)/'

# The C toolchain has memcpy and the arithmetic helpers already. Calls to them go by another name
# during the link, so that it does not pull in Rust's copies.
link="$(for_symbols "$exported" --undefined=NAME) $(for_symbols "$helper" --wrap=NAME)"
copy=$(for_symbols "$helper" --redefine-sym=__wrap_NAME=NAME)

case $target in riscv32*) link="$link -m elf32lriscv" ;; esac
# Bare-metal C libraries lack this note, and ld warns when only some objects have it.
case $target in *-none-*) copy="$copy -R .note.GNU-stack" ;; esac

mkdir -p "$folder"
# shellcheck disable=SC2086 # one argument a word is intended
{
    "${LD:-ld}" -r --gc-sections $link "$archive" -o "$folder/dbal.o"
    "${OBJCOPY:-objcopy}" $copy -w --keep-global-symbol='dbal_*' -R .llvmbc -R .llvmcmd \
        --strip-debug "$folder/dbal.o"
}
"${AR:-ar}" rcsD "$folder/libdbal.a" "$folder/dbal.o"
