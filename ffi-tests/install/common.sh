# shellcheck shell=bash
# What the install tests share. Each defines a function route_NAME for each way to install, and
# ends with `run_routes "$@"`.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
# A git route sees only what is committed.
# shellcheck disable=SC2034 # the routes use it
git_url=file://$checkout
commit() { git -C "$checkout" rev-parse HEAD; }

fail() {
    echo "$0: $1" >&2
    exit 1
}

in_checkout() { make --silent --no-print-directory -C "$checkout" "$@"; }

# Runs the named routes, or all of them, each in an empty folder of its own.
run_routes() {
    local routes=("$@") route
    (($#)) || mapfile -t routes < <(compgen -A function route_ | sed 's/^route_//')
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for route in "${routes[@]}"; do
        echo "== $0 $route"
        mkdir "$scratch/$route"
        (
            cd "$scratch/$route"
            "route_$route"
        )
    done
}
