cmake_minimum_required(VERSION 3.19)
project(user LANGUAGES CXX)

if(DBAL_GIT)
  include(FetchContent)
  FetchContent_Declare(dbal GIT_REPOSITORY "${DBAL_GIT}" GIT_TAG "${DBAL_COMMIT}")
  FetchContent_MakeAvailable(dbal)
else()
  find_package(dbal REQUIRED)
endif()

add_executable(program quickstart.cpp)
target_compile_features(program PRIVATE cxx_std_17)
target_link_libraries(program PRIVATE dbal::dbal)
