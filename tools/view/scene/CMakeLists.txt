find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

scree_layer(scene PUBLIC scree_node scree_render
  PRIVATE scree_assets scree_spatial nlohmann_json::nlohmann_json ZLIB::ZLIB ${XXHASH_LIBRARY})
