#!/usr/bin/env bash
# Installs the C library as a user would, and runs examples-c/quickstart.c.
#
#     c.sh [ROUTE...]
# shellcheck source=ffi-tests/install/common.sh
. "$(dirname "$0")/common.sh"

quickstart=$checkout/examples-c/quickstart.c

learns() { "$@" | grep "^dbal.*converged" || fail "$* did not converge"; }

configure() {
    mkdir -p user
    cp "$checkout/ffi-tests/install/c/CMakeLists.txt" "$quickstart" user
    cmake -S user -B build --log-level=WARNING "$@"
}

build_with_cmake() {
    configure "$@"
    cmake --build build
}

route_cmake_prefix() {
    in_checkout install DESTDIR="$PWD/stage" PREFIX=/opt/dbal
    mv stage/opt/dbal "moved prefix"
    build_with_cmake -DCMAKE_PREFIX_PATH="$PWD/moved prefix"
    learns build/program
    learns build/program_shared

    local version
    version=$(PKG_CONFIG_PATH="moved prefix/lib/pkgconfig" pkg-config --modversion dbal)
    configure -DDBAL_WANTED=0.1
    configure -DDBAL_WANTED="${version%.*}"
    configure -DDBAL_WANTED="0.0...$version"
    for wanted in 0.0 99 "0.0...<$version"; do
        ! configure -DDBAL_WANTED="$wanted" &>/dev/null || fail "$version passed for $wanted"
    done
}

route_cmake_install() {
    cmake -S "$checkout" -B dbal
    cmake --build dbal
    cmake --install dbal --prefix prefix
    rm -r dbal
    build_with_cmake -DCMAKE_PREFIX_PATH="$PWD/prefix"
    learns build/program
}

route_cmake_git() {
    build_with_cmake -DDBAL_GIT="$git_url" -DDBAL_COMMIT="$(commit)"
    learns build/program
}

route_cmake_subdirectory() {
    git clone --quiet "$git_url" "dbal source"
    build_with_cmake -DDBAL_FOLDER="$PWD/dbal source"
    learns build/program
    [[ -z $(git -C "dbal source" status --porcelain --ignored) ]] || fail "CMake wrote in the source"
}

# The quickstart takes minutes under emulation, so this runs a smaller program.
route_cmake_cross() {
    in_checkout build/recorded_runs.c
    build_with_cmake -DDBAL_FOLDER="$checkout" \
        -DPROGRAM="$checkout/ffi-tests/recorded/replay.c;$checkout/build/recorded_runs.c" \
        -DCMAKE_TOOLCHAIN_FILE="$checkout/examples-c/firmware/board/mps2-an386.cmake"
    (cd "$checkout" && NM=arm-none-eabi-nm ffi-tests/sealed.sh "$OLDPWD/build/dbal/libdbal.a")
    "$checkout/scripts/emulate.sh" thumbv7em-none-eabihf build/program >/dev/null
}

# chooses TEXT COMPILER FLAGS [CMAKE_OPTION]
chooses() {
    rm -rf build
    local log
    log=$(cmake -S "$checkout" -B build -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER="$2" \
        -DCMAKE_C_FLAGS="$3" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "${@:4}" 2>&1 || true)
    grep "$1\$" <<<"$log" || fail "$2 $3 did not give $1: $log"
}

route_cmake_targets() {
    local arm=arm-none-eabi-gcc
    chooses thumbv6m-none-eabi $arm '-mcpu=cortex-m0plus -flto'
    chooses thumbv7em-none-eabi $arm '-mcpu=cortex-m4 -mfloat-abi=softfp'
    chooses thumbv7em-none-eabihf $arm '-mcpu=cortex-m7 -mfloat-abi=hard'
    chooses riscv32imac-unknown-none-elf riscv64-unknown-elf-gcc '-march=rv32imac -mabi=ilp32'
    chooses aarch64-unknown-linux-gnu aarch64-linux-gnu-gcc ''
    chooses DBAL_RUST_TARGET. $arm -mcpu=cortex-m3
    chooses thumbv7m-none-eabi $arm -mcpu=cortex-m3 -DDBAL_RUST_TARGET=thumbv7m-none-eabi
}

route_pkg_config() {
    local folders=(PREFIX="$PWD/prefix" LIBDIR="$PWD/prefix/lib/multiarch") flags
    in_checkout install "${folders[@]}"
    read -ra flags < <(PKG_CONFIG_PATH=prefix/lib/multiarch/pkgconfig pkg-config --cflags --libs dbal)
    cc "$quickstart" "${flags[@]}" -o quickstart
    readelf -d quickstart | grep 'NEEDED.*libdbal\.so\.[0-9]' || fail "the soname has no version"
    learns env LD_LIBRARY_PATH=prefix/lib/multiarch ./quickstart

    in_checkout uninstall "${folders[@]}"
    [[ -z $(find prefix ! -type d) ]] || fail "uninstall left files behind"
}

route_dist() {
    in_checkout dist DIST=dbal-under-test
    mv "$checkout/build/dbal-under-test.tar.gz" .
    tar -xzf dbal-under-test.tar.gz
    mv dbal-under-test dbal

    (
        cd dbal
        cc -Iinclude share/doc/dbal/examples-c/quickstart.c lib/libdbal.a
        learns ./a.out
    )
    build_with_cmake -DCMAKE_PREFIX_PATH="$PWD/dbal"
    learns build/program_shared
}

run_routes "$@"
