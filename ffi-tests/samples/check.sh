#!/usr/bin/env bash
# Checks every fenced block of some pages, in the way that docs/architecture.md gives for its
# language. C_COMMAND and CXX_COMMAND are the compilers, with their flags. LANGUAGES, if set,
# lists the only languages to check.
#
#     check.sh PAGE...
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=ffi-tests/samples/commands.sh
. "$here/commands.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# compiles LANGUAGE COMMAND: a whole program must also succeed.
compiles() {
    local command
    read -ra command <<<"$2"
    { echo "#line $((line + 1)) \"$page\"" && cat "$block"; } >"$block.$1"
    if grep -q '^int main(' "$block"; then
        "${command[@]}" "$block.$1" build/libdbal.a -o "$block.program" &&
            (cd "$scratch" && "$block.program" >/dev/null)
    else
        "${command[@]}" -Wno-unused-function -c "$block.$1" -o "$block.o"
    fi
}

# Whether one of the files holds the block, as whole lines.
is_quoted_from() {
    local file
    for file; do
        [[ $'\n'$(cat "$file")$'\n' != *$'\n'"$(<"$block")"$'\n'* ]] || return 0
    done
    echo "It is not an excerpt of: $*" >&2
    return 1
}

# A binding's tests run the samples of its own page, which other pages may quote.
belongs_to() { [[ $page == "$1" ]] || is_quoted_from "$1"; }

passes() {
    case $language in
    text) ;;
    rust | rust,no_run) ;; # ffi-tests/build.rs makes doctests of these
    c) compiles c "$C_COMMAND" ;;
    cpp) compiles cpp "$CXX_COMMAND" ;;
    cmake) is_quoted_from ffi-tests/install/*/CMakeLists.txt ;;
    sh) commands_are_run "$block" "$scratch/commands" ;;
    python) belongs_to docs/python.md ;;
    js | ts | html) belongs_to docs/javascript.md ;;
    *) echo "No check knows the language '$language'. Mark output as text." >&2 && false ;;
    esac
}

awk -v folder="$scratch" -f "$here/extract.awk" "$@" >"$scratch/blocks"
samples=0 failures=0
while read -r page line block language; do
    [[ -z ${LANGUAGES-} || " $LANGUAGES " == *" $language "* ]] || continue
    samples=$((samples + 1))
    passes </dev/null || {
        echo "$page:$line: this sample fails its check" >&2
        failures=$((failures + 1))
    }
done <"$scratch/blocks"
echo "$samples samples, of which $failures failed"
((failures == 0))
