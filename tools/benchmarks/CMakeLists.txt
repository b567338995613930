find_package(benchmark REQUIRED)
find_package(yaml-cpp REQUIRED)

# Each workload is one file, which registers itself. NAME.cmake beside it can add what it needs.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scree_bench ${sources})
set_target_properties(scree_bench PROPERTIES UNITY_BUILD OFF)
target_link_libraries(scree_bench PRIVATE scree_api scree_fracture scree_nodes TBB::tbb benchmark::benchmark
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# A baseline written by hand gets every advantage that the compiler can give it.
function(scree_optimize_fully)
  set(options -O3 -ffp-contract=fast -fno-trapping-math)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND options -mavx2 -mfma)
  endif()
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()
scree_optimize_fully(field.cpp)

file(GLOB additions CONFIGURE_DEPENDS *.cmake)
foreach(addition IN LISTS additions)
  include(${addition})
endforeach()
