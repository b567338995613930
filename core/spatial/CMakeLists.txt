find_package(embree 3 REQUIRED)
scree_layer(spatial PUBLIC scree_field PRIVATE hwy::hwy embree Eigen3::Eigen)
scree_simd(candidates.cpp soft_volume.cpp)
