cmake_minimum_required(VERSION 3.25)
project(scree VERSION 0.1.0 DESCRIPTION "A typed node-graph dataflow engine" LANGUAGES C CXX)

option(SCREE_TESTS "Define the tests" ${PROJECT_IS_TOP_LEVEL})
option(SCREE_BENCH "Define the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/layers.cmake)

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)

add_subdirectory(core)
add_subdirectory(nodes)
add_subdirectory(runtime)
add_subdirectory(tools/cli)
if(SCREE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
