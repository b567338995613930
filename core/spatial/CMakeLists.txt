find_package(embree 3 REQUIRED)
scree_layer(spatial PUBLIC scree_field PRIVATE hwy::hwy embree Eigen3::Eigen)
# For the reason given in ../geometry.
set_source_files_properties(solid.cpp PROPERTIES COMPILE_OPTIONS -O3)
