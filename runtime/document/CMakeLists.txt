find_package(yaml-cpp REQUIRED)
# yaml-cpp's target gained its namespace in version 0.8.
scree_layer(document PUBLIC scree_geometry
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
