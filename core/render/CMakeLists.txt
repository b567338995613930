find_package(embree 3 REQUIRED)
find_package(GIF REQUIRED)
find_package(PNG REQUIRED)
find_package(tinyexr REQUIRED)
find_library(SCREE_STB_LIBRARY stb REQUIRED)
find_library(SCREE_VPX_LIBRARY vpx REQUIRED)

scree_layer(render PUBLIC scree_io
  PRIVATE scree_spatial embree GIF::GIF PNG::PNG tinyexr::tinyexr ${SCREE_STB_LIBRARY} ${SCREE_VPX_LIBRARY})
