# Each source folder is one static library, so the link lines show the layers.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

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
