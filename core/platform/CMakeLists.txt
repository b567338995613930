find_package(Boost REQUIRED CONFIG)
find_package(Iconv REQUIRED)

scree_layer(platform PRIVATE Boost::headers Iconv::Iconv ${CMAKE_DL_LIBS})
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS
  "SCREE_LIBRARY_FOLDER=\"${CMAKE_INSTALL_LIBDIR}\";SCREE_MODULE_BUILD_FOLDER=\"${scree_private_folder}\"")
