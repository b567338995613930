# These see what a host sees: the installed headers and the shared library.
scree_test(api scree::scree GTest::gmock TBB::tbb)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
add_subdirectory(${PROJECT_SOURCE_DIR}/samples samples)

scree_pytest(api)

# Hosts as they were built on the first release's headers, which release_0_1 keeps unchanged.
foreach(host game_loop/main.cpp sound_levels/main.c)
  cmake_path(GET host PARENT_PATH name)
  add_executable(${name}_0_1 ${PROJECT_SOURCE_DIR}/samples/${host})
  target_include_directories(${name}_0_1 BEFORE PRIVATE release_0_1)
  target_link_libraries(${name}_0_1 PRIVATE scree::scree)
  target_compile_options(${name}_0_1 PRIVATE -O0)
endforeach()
