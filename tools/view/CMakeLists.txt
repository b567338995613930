set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundle_folder ${CMAKE_CURRENT_BINARY_DIR}/page)
set(bundles main.js main.css player.js player.css)
list(TRANSFORM bundles PREPEND ${bundle_folder}/)
file(MAKE_DIRECTORY ${bundle_folder})

# tools/setup installs npm's packages. Without them the bundles are empty, and all else builds.
file(GLOB packages CONFIGURE_DEPENDS ${page}/node_modules/.package-lock.json)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${page}/src/*)
if(packages)
  add_custom_command(OUTPUT ${bundles} COMMAND node build.js ${bundle_folder} WORKING_DIRECTORY ${page}
    DEPENDS ${page_sources} ${packages} ${page}/build.js COMMENT "Building the viewer's page" VERBATIM)
else()
  add_custom_command(OUTPUT ${bundles} COMMAND ${CMAKE_COMMAND} -E rm -f ${bundles}
    COMMAND ${CMAKE_COMMAND} -E touch ${bundles} VERBATIM)
endif()

scree_layer(assets PUBLIC scree_base)
set_source_files_properties(assets.cpp PROPERTIES OBJECT_DEPENDS "${bundles}"
  COMPILE_DEFINITIONS "SCREE_PAGE_FOLDER=\"${bundle_folder}\"")

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
