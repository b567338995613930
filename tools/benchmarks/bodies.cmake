# The baseline is a library of its own, so that Jolt's flags and its folder of libraries stay out of the rest.
if(TARGET scree_jolt)
  add_library(scree_bench_jolt SHARED jolt/direct.cpp)
  target_link_libraries(scree_bench_jolt PRIVATE scree_settings Jolt::Jolt)
  target_compile_options(scree_bench_jolt PRIVATE -O3 -fno-rtti)
  target_link_libraries(scree_bench PRIVATE scree_bench_jolt)
else()
  set_source_files_properties(bodies.cpp cloth.cpp PROPERTIES HEADER_FILE_ONLY TRUE)
endif()
