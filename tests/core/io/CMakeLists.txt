find_package(draco REQUIRED)
find_package(GIF REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
# Draco comes last, as it exports copies of stb and of another version of tinygltf.
scree_test(io scree_render GIF::GIF meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
  TinyGLTF::TinyGLTF ${SCREE_STB_LIBRARY} draco::draco)
