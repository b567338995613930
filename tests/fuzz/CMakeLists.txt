add_library(scree_fuzz_targets STATIC bake.cpp messages.cpp targets.cpp)
target_link_libraries(scree_fuzz_targets PUBLIC scree_api scree_bake scree_io scree_lsp scree_server)

add_executable(test_fuzz_inputs replay_test.cpp)
target_link_libraries(test_fuzz_inputs PRIVATE scree_fuzz_targets GTest::gtest_main)
set_target_properties(test_fuzz_inputs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
gtest_discover_tests(test_fuzz_inputs DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# It links only with Clang's libFuzzer, so it is built on request: see tools/fuzz.
add_executable(scree_fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(scree_fuzz PRIVATE scree_fuzz_targets)
target_link_options(scree_fuzz PRIVATE -fsanitize=fuzzer)
