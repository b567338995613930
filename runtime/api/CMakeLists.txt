scree_layer(api PUBLIC scree_exec scree_render scree_sdf PRIVATE scree_nodes)

# The groups in graphs/library are built into the product.
file(GLOB groups CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/graphs/library/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${groups})
set(calls "")
foreach(group IN LISTS groups)
  cmake_path(GET group STEM name)
  file(READ ${group} text)
  string(APPEND calls "registry.add_group(\"${name}\", R\"graph(${text})graph\");\n")
endforeach()
file(CONFIGURE OUTPUT library_groups.inc CONTENT "@calls@" @ONLY)
target_include_directories(scree_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(standard.cpp PROPERTIES COMPILE_DEFINITIONS SCREE_VERSION="${PROJECT_VERSION}")

add_subdirectory(c)
