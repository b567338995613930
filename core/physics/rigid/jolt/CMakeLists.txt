# Jolt's library runs AVX2 instructions as soon as it is loaded, and the linker could pick this folder's
# copy of any inline function. So all code that is compiled for Jolt lies in a module, which entry.cpp
# loads once it has asked the processor.
target_sources(scree_physics PRIVATE entry.cpp)

option(SCREE_JOLT "Build the Jolt engine where Jolt is found" ON)
if(NOT SCREE_JOLT)
  return()
endif()
# A hint, not a prefix: that folder has its own libstdc++, which nothing else may find.
find_package(Jolt QUIET CONFIG HINTS ${PROJECT_SOURCE_DIR}/.deps/jolt)
if(NOT TARGET Jolt::Jolt)
  return()
endif()

get_target_property(includes Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
list(GET includes 0 include)
file(STRINGS ${include}/Jolt/Core/Core.h version REGEX "^#define JPH_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version "." version)
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
if(version VERSION_LESS 5.5 OR version VERSION_GREATER_EQUAL 6 OR definitions MATCHES "JPH_DOUBLE_PRECISION")
  message(STATUS "Leaving out Jolt ${version}: Scree needs 5.5 or a later 5, in single precision")
  return()
endif()

# The package adds these by the configuration of its user, but they must match that of the library.
get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
if(configurations STREQUAL "DISTRIBUTION")
  list(FILTER definitions EXCLUDE REGEX "JPH_PROFILE_ENABLED|JPH_DEBUG_RENDERER")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};JPH_NO_DEBUG")
endif()
# The benchmarks call Jolt directly.
set_target_properties(Jolt::Jolt PROPERTIES IMPORTED_GLOBAL TRUE)

scree_module(scree_jolt engine.cpp joints.cpp listener.cpp manifolds.cpp probes.cpp pushes.cpp queries.cpp
  shapes.cpp system.cpp)
target_link_libraries(scree_jolt PRIVATE Jolt::Jolt TBB::tbb)
# Jolt has no type information for the classes that the module derives from.
target_compile_options(scree_jolt PRIVATE -fno-rtti)
add_dependencies(scree_physics scree_jolt)

set(facts SCREE_JOLT_VERSION="${version}" SCREE_JOLT_MODULE="$<TARGET_FILE_NAME:scree_jolt>")
foreach(feature AVX512 AVX2 AVX SSE4_2)
  if("JPH_USE_${feature}" IN_LIST definitions)
    string(REPLACE "_" "." feature ${feature})
    string(REPLACE "512" "512dq" feature ${feature})
    string(TOLOWER ${feature} feature)
    list(APPEND facts SCREE_JOLT_NEEDS="${feature}")
    break()
  endif()
endforeach()
set_source_files_properties(entry.cpp TARGET_DIRECTORY scree_physics PROPERTIES COMPILE_DEFINITIONS "${facts}")
