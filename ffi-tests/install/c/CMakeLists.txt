# A user's project. It takes dbal from DBAL_GIT, from DBAL_FOLDER, or else from an installed prefix.
cmake_minimum_required(VERSION 3.19)
project(user LANGUAGES C)
set(PROGRAM quickstart.c CACHE STRING "The source files")

if(DBAL_GIT)
  include(FetchContent)
  FetchContent_Declare(dbal GIT_REPOSITORY "${DBAL_GIT}" GIT_TAG "${DBAL_COMMIT}")
  FetchContent_MakeAvailable(dbal)
elseif(DBAL_FOLDER)
  add_subdirectory("${DBAL_FOLDER}" dbal)
else()
  find_package(dbal ${DBAL_WANTED} REQUIRED)
endif()

# Start-up code, if the toolchain file names any.
add_executable(program ${PROGRAM} ${BOARD_SOURCES})
target_link_libraries(program PRIVATE dbal::dbal)

if(TARGET dbal::shared)
  add_executable(program_shared ${PROGRAM})
  target_link_libraries(program_shared PRIVATE dbal::shared)
endif()
