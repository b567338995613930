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
set(SCREE_BATCH 10 CACHE STRING "How many files are compiled as one; 1 makes an edit quickest to rebuild")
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

# scree_layer(name [PUBLIC libraries...] [PRIVATE libraries...]): scree_<name> from this folder's sources.
function(scree_layer name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(scree_${name} STATIC ${sources})
  target_link_libraries(scree_${name} PUBLIC scree_settings ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# For shared libraries. Clang's sanitizers leave their own symbols for the program to supply.
set(scree_no_undefined $<$<NOT:$<CONFIG:Sanitize>>:LINKER:--no-undefined>)
