find_package(Boost REQUIRED)
find_package(draco REQUIRED)
find_package(FastFloat REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tinyexr REQUIRED)
find_library(SCREE_STB_LIBRARY stb REQUIRED)

# Draco comes last, as it exports a copy of stb that must not take the place of the system's.
scree_layer(io PUBLIC scree_geometry
  PRIVATE Boost::headers Eigen3::Eigen FastFloat::fast_float
    meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json tinyexr::tinyexr ${SCREE_STB_LIBRARY} draco::draco)
file(GLOB sources CONFIGURE_DEPENDS readers/*.cpp writers/*.cpp)
target_sources(scree_io PRIVATE ${sources})
