#!/usr/bin/env bash
# Installs the Python package as a user would, and runs the program in its README.
#
#     python.sh [ROUTE...]
#
# PYTHON names the interpreter to install into.
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"
unset CARGO_TARGET_DIR

package=$checkout/bindings/python

# The argument tells pip where dbal is.
use_package() {
    "${PYTHON:-python3}" -m venv user
    user/bin/pip install --quiet "$1"
    awk '/^```$/ { inside = 0 } inside; /^```python$/ { inside = 1 }' "$package/README.md" >main.py
    user/bin/python main.py | grep '^converged' || fail "the program did not converge"
}

route_wheel() {
    in_checkout wheel
    cp "$checkout"/build/wheel/dbal-*-py3-none-*.whl .
    use_package ./dbal-*.whl
}

route_sdist() {
    in_checkout sdist
    cp "$checkout"/build/sdist/dbal-*.tar.gz .
    use_package ./dbal-*.tar.gz
}

route_git() { use_package "git+$git_url@$(commit)#subdirectory=bindings/python"; }

run_routes "$@"
