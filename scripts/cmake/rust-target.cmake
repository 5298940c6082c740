# Sets the variable `result` to the Rust target that matches the C compiler and its flags.
function(dbal_find_rust_target result)
  # Firmware projects often name the CPU with add_compile_options, which try_compile ignores.
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options INCLUDE REGEX "^-m")

  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(probe "${PROJECT_BINARY_DIR}/rust_target.a")
  # An object made for link-time optimisation would not hold the name as text.
  try_compile(dbal_probe_compiled "${PROJECT_BINARY_DIR}"
    "${PROJECT_SOURCE_DIR}/scripts/cmake/rust_target.c"
    COMPILE_DEFINITIONS ${options} -fno-lto COPY_FILE "${probe}" OUTPUT_VARIABLE log)
  if(NOT dbal_probe_compiled)
    message(FATAL_ERROR "The C compiler failed:\n${log}")
  endif()

  file(STRINGS "${probe}" line REGEX "rust-target<")
  if(NOT line MATCHES "rust-target<([^>]+)>")
    message(FATAL_ERROR
      "dbal knows no Rust target for this C compiler and its flags. Set DBAL_RUST_TARGET.")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()
