# shellcheck shell=bash
# Whether the shell commands in a sample are ones that CI or `make check-release` runs.

# One simple command a line, without what does not change its meaning. "$FILE" becomes FILE, which
# is how the docs write a placeholder.
simple_commands() {
    sed -e ':join' -e '/\\$/ { N; s/\\\n//; b join }' |
        sed -E -e 's/(^|\s)#.*//' -e 's/&&|[|;]+/\n/g' |
        sed -E -e 's/ [0-9]?[<>].*//; s/["$'\'']//g; s/\s+/ /g; s/^ //; s/ $//' \
            -e 's/^sudo //; s/ --locked//; s|^build/venv/bin/||; /^$/d'
}

recipes_of() { MAKEFLAGS='' make -snB CARGO_TARGET_DIR=target "$@" | simple_commands; }

commands_that_are_run() {
    local goals
    mapfile -t goals < <(sed -n 's/^make //p' .ci/run)
    cat .ci/run ffi-tests/install/*.sh | simple_commands
    recipes_of "${goals[@]}" check-release DATA=FOLDER
}

# commands_are_run SAMPLE CACHE_FILE
commands_are_run() {
    local words recipes
    [[ -e $2 ]] || commands_that_are_run >"$2"
    while read -ra words; do
        ! grep -qxF -- "${words[*]}" "$2" || continue
        case ${words[*]} in
        # These set up the reader's machine, and do not involve dbal.
        ldconfig | "rustup target add "* | "export "*=*) continue ;;
        make | "make "*)
            recipes=$(recipes_of "${words[@]:1}") && ! grep -qvxFf "$2" <<<"$recipes" && continue
            ;;
        esac
        echo "Nothing runs '${words[*]}'. ffi-tests/install/manual.sh is the place for it." >&2
        return 1
    done < <(simple_commands <"$1")
}
