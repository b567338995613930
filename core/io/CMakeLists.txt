find_package(embree 3 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(GIF REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_library(SCREE_STB_LIBRARY stb REQUIRED)

scree_layer(io PUBLIC scree_geometry
  PRIVATE scree_shape scree_spatial Eigen3::Eigen embree FastFloat::fast_float GIF::GIF TinyGLTF::TinyGLTF
    tinyobjloader::tinyobjloader ${SCREE_STB_LIBRARY})
file(GLOB sources CONFIGURE_DEPENDS readers/*.cpp writers/*.cpp preview/*.cpp)
target_sources(scree_io PRIVATE ${sources})
