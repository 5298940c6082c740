#!/usr/bin/env bash
# Uses dbal from a CMake project that has only C++, and runs examples-c/quickstart.cpp.
#
#     cpp.sh [ROUTE...]
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"

# The arguments tell CMake where dbal is.
learns() {
    mkdir user
    cp "$checkout/ffi-tests/install/cpp/CMakeLists.txt" "$checkout/examples-c/quickstart.cpp" user
    cmake -S user -B build --log-level=WARNING "$@"
    cmake --build build
    build/program | grep converged || fail "the program did not converge"
}

route_cmake_prefix() {
    in_checkout install PREFIX="$PWD/prefix"
    learns -DCMAKE_PREFIX_PATH="$PWD/prefix"
}

route_cmake_git() { learns -DDBAL_GIT="$git_url" -DDBAL_COMMIT="$(commit)"; }

run_routes "$@"
