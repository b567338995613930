scree_layer(sdf PUBLIC scree_spatial PRIVATE scree_platform)

# OpenVDB is larger than all the rest, so only a run that has a distance field loads it. Its own CMake files
# insist on libraries that only its file formats need.
option(SCREE_OPENVDB "Build distance fields where OpenVDB is found" ON)
find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h)
find_library(OPENVDB_LIBRARY openvdb)
find_package(Imath QUIET CONFIG)
if(NOT SCREE_OPENVDB OR NOT OPENVDB_INCLUDE_DIR OR NOT OPENVDB_LIBRARY OR NOT Imath_FOUND)
  message(STATUS "Leaving out distance fields, which need OpenVDB")
  return()
endif()
scree_module(scree_vdb vdb/module.cpp)
target_include_directories(scree_vdb SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
target_link_libraries(scree_vdb PRIVATE ${OPENVDB_LIBRARY} Imath::Imath TBB::tbb)
# Clang refuses a trick in the Boost that OpenVDB includes, and ThreadSanitizer cannot follow OpenVDB's tasks.
# TBB's hash map casts a marker to a misaligned pointer, which it never follows.
target_compile_options(scree_vdb PRIVATE -Wno-enum-constexpr-conversion
  $<$<CONFIG:Sanitize>:-fno-sanitize=thread,alignment,object-size>)
add_dependencies(scree_sdf scree_vdb)
set_source_files_properties(sdf.cpp PROPERTIES COMPILE_DEFINITIONS SCREE_VDB_MODULE="$<TARGET_FILE_NAME:scree_vdb>")
