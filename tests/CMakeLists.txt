find_package(GTest REQUIRED)
include(GoogleTest)

# scree_test(name libraries...): the program test_<name> from this folder's sources.
function(scree_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE scree_settings ${ARGN} GTest::gtest_main)
  # Optimizing the test macros takes longer than running the tests.
  target_compile_options(test_${name} PRIVATE -O0)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# scree_pytest(prefix [files...]): a test for each of these files, by default this folder's test_*.py.
function(scree_pytest prefix)
  set(files ${ARGN})
  if(NOT files)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  endif()
  set(environment SCREE=$<TARGET_FILE:scree_cli> SCREE_LIBRARY=$<TARGET_FILE:scree>
    SCREE_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/python)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${prefix}.${name}
      COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${prefix}.${name} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
