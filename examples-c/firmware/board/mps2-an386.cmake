# A CMake toolchain file for QEMU's Cortex-M4F board. Add BOARD_SOURCES to each program.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16")
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "--specs=rdimon.specs -nostartfiles -Wl,--gc-sections -L\"${CMAKE_CURRENT_LIST_DIR}\" -T mps2-an386.ld")
set(BOARD_SOURCES "${CMAKE_CURRENT_LIST_DIR}/cortex-m.c")
