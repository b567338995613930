target_include_directories(scree_bench SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR} ${QHULL_INCLUDE_DIR})
target_link_libraries(scree_bench PRIVATE ${MESHOPTIMIZER_LIBRARY} ${OPENSUBDIV_LIBRARY} ${QHULL_LIBRARY})
target_compile_definitions(scree_bench PRIVATE SCREE_BENCH_FOLDER="${CMAKE_CURRENT_LIST_DIR}")
