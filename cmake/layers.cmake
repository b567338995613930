# Each source folder is one static library, so the link lines show the layers.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Two thirds of a file's time go into the headers and templates that its neighbors need too. So a library's
# files are compiled in batches, and their private names must differ.
set(SCREE_BATCH 30 CACHE STRING "How many files are compiled as one; 1 makes an edit quickest to rebuild")
if(SCREE_BATCH GREATER 1)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE ${SCREE_BATCH})
else()
  set(CMAKE_UNITY_BUILD OFF)
endif()

# scree_simd(sources...): Highway includes each of these once for each instruction set.
function(scree_simd)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

add_library(scree_settings INTERFACE)
target_include_directories(scree_settings INTERFACE ${PROJECT_SOURCE_DIR})
# A fused multiply-add rounds once, so contraction would make results depend on the compiler's choices.
target_compile_options(scree_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)

# Whatever has SSSE3 and not SSE4 is too old to be worth a copy of every loop.
target_compile_definitions(scree_settings INTERFACE HWY_DISABLED_TARGETS=HWY_SSSE3)
# GCC collects its garbage less often, which saves a twentieth of its time.
target_compile_options(scree_settings INTERFACE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)

# scree_precompiled(library): it shares one precompiled copy of the standard headers. A source with optimization
# flags of its own must skip that, or GCC silently mixes those with the header's. Clang would refuse the header
# wherever any flag differs.
function(scree_precompiled target)
  if(NOT CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    return()
  endif()
  if(NOT TARGET scree_standard)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/standard.cpp CONTENT "")
    add_library(scree_standard OBJECT ${PROJECT_BINARY_DIR}/standard.cpp)
    target_link_libraries(scree_standard PRIVATE scree_settings)
    target_precompile_headers(scree_standard PRIVATE <algorithm> <array> <atomic> <charconv> <chrono> <cmath> <deque>
      <filesystem> <functional> <map> <memory> <mutex> <numbers> <numeric> <optional> <set> <span> <string>
      <unordered_map> <unordered_set> <vector>)
  endif()
  target_precompile_headers(${target} REUSE_FROM scree_standard)
  # For ccache.
  target_compile_options(${target} PRIVATE -fpch-preprocess)
endfunction()

# scree_optimize(target flag): -O3 where that gains much, and -Og for code that spends its time being compiled.
function(scree_optimize target flag)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${flag}>)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

# scree_layer(name [PUBLIC libraries...] [PRIVATE libraries...]): scree_<name> from this folder's sources.
function(scree_layer name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(scree_${name} STATIC ${sources})
  target_link_libraries(scree_${name} PUBLIC scree_settings ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  scree_precompiled(scree_${name})
endfunction()

# For shared libraries. Clang's sanitizers leave their own symbols for the program to supply.
set(scree_no_undefined $<$<NOT:$<CONFIG:Sanitize>>:LINKER:--no-undefined>)
