find_package(nanoflann REQUIRED)
target_link_libraries(scree_bench PRIVATE scree_spatial nanoflann::nanoflann)
scree_optimize_fully(neighbors.cpp fluid.cpp forces.cpp)
