include(GNUInstallDirs)

# scree::plugin is the headers alone: a plugin finds the functions in whatever loads it.
add_library(scree_plugin INTERFACE)
add_library(scree::plugin ALIAS scree_plugin)
target_include_directories(scree_plugin INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/api/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(scree_plugin PROPERTIES EXPORT_NAME plugin)

# Objects, not an archive, so that the library and the program hold every function.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/in_library\\.cpp$")
add_library(scree_c OBJECT ${sources})
target_link_libraries(scree_c PUBLIC scree_api scree_physics scree_spatial PRIVATE scree_analyze scree_platform scree_plugin)
scree_precompiled(scree_c)

add_library(scree SHARED in_library.cpp)
add_library(scree::scree ALIAS scree)
target_link_libraries(scree PUBLIC scree_plugin PRIVATE scree_c)
# It stays loaded, because TBB's threads and the engines' modules may outlive a host's dlclose.
target_link_options(scree PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map ${scree_no_undefined} LINKER:-z,nodelete)
# SOVERSION is that of the binary interface, which additions keep.
set_target_properties(scree PROPERTIES SOVERSION 1
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
scree_use_private_libraries(scree ${CMAKE_INSTALL_LIBDIR})
