# Defines dbal::dbal, the static library, for add_subdirectory and FetchContent. It needs cargo.
cmake_minimum_required(VERSION 3.19)

file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9]+[.][0-9]+[.][0-9]+" version "${version}")
project(dbal VERSION ${version} LANGUAGES C)

set(DBAL_RUST_TARGET "" CACHE STRING "The Rust target; if empty, it follows the C compiler")
set(DBAL_SYSROOT "$ENV{DBAL_SYSROOT}" CACHE PATH "A folder made by scripts/sysroot.sh")
find_program(DBAL_CARGO cargo REQUIRED)

set(rust_target "${DBAL_RUST_TARGET}")
if(CMAKE_CROSSCOMPILING AND NOT rust_target)
  include(scripts/cmake/rust-target.cmake)
  dbal_find_rust_target(rust_target)
endif()
if(rust_target)
  message(STATUS "dbal: Rust target ${rust_target}")
endif()

set(library "${PROJECT_BINARY_DIR}/libdbal.a")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.rs)
add_custom_command(OUTPUT "${library}"
  COMMAND "${CMAKE_COMMAND}" -E env
    "CARGO=${DBAL_CARGO}" "CARGO_TARGET_DIR=${PROJECT_BINARY_DIR}/cargo"
    "DBAL_SYSROOT=${DBAL_SYSROOT}" "READELF=${CMAKE_READELF}" "LD=${CMAKE_LINKER}"
    "OBJCOPY=${CMAKE_OBJCOPY}" "AR=${CMAKE_AR}"
    "${PROJECT_SOURCE_DIR}/scripts/seal.sh" "${PROJECT_BINARY_DIR}" ${rust_target}
  DEPENDS ${sources} Cargo.toml Cargo.lock scripts/compile.sh scripts/seal.sh
  USES_TERMINAL VERBATIM)
add_custom_target(dbal_build ALL DEPENDS "${library}")

add_library(dbal::dbal STATIC IMPORTED GLOBAL)
set_target_properties(dbal::dbal PROPERTIES
  IMPORTED_LOCATION "${library}"
  INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include")
add_dependencies(dbal::dbal dbal_build)

# A project that embeds dbal has linked it already, and does not want its files installed.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(GNUInstallDirs)
  file(RELATIVE_PATH INCLUDE_FROM_LIB
    "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  function(install_template name folder)
    configure_file(scripts/cmake/${name}.in ${name} @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/${folder}")
  endfunction()

  install(DIRECTORY include/ TYPE INCLUDE)
  install(FILES "${library}" TYPE LIB)
  install_template(dbal.pc pkgconfig)
  install_template(dbal-config.cmake cmake/dbal)
  install_template(dbal-config-version.cmake cmake/dbal)
endif()
