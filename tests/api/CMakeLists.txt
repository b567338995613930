# These see what a host sees: the installed headers and the shared library.
scree_test(api scree::scree GTest::gmock TBB::tbb)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
add_subdirectory(${PROJECT_SOURCE_DIR}/samples samples)

scree_pytest(api)
