# These see what a host sees: the installed headers and the shared library.
scree_test(api scree::scree GTest::gmock TBB::tbb)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
add_subdirectory(${PROJECT_SOURCE_DIR}/samples samples)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME api.${name} COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(api.${name} PROPERTIES ENVIRONMENT SCREE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
