# A user's project. It takes dbal from DBAL_GIT, from DBAL_FOLDER, or else from an installed prefix.
cmake_minimum_required(VERSION 3.19)
project(user LANGUAGES C)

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
add_executable(quickstart quickstart.c ${BOARD_SOURCES})
target_link_libraries(quickstart PRIVATE dbal::dbal)

if(TARGET dbal::shared)
  add_executable(quickstart_shared quickstart.c)
  target_link_libraries(quickstart_shared PRIVATE dbal::shared)
endif()
