file(GLOB sources CONFIGURE_DEPENDS world/*.cpp rigid/*.cpp rigid/glue/*.cpp matter/*.cpp flow/*.cpp)
add_library(scree_physics STATIC matter_solver.cpp solvers.cpp ${sources})
target_include_directories(scree_physics SYSTEM PRIVATE ${QHULL_INCLUDE_DIR})
target_link_libraries(scree_physics PUBLIC scree_geometry scree_spatial PRIVATE scree_concave scree_platform Eigen3::Eigen hwy::hwy ${QHULL_LIBRARY})
scree_precompiled(scree_physics)
scree_simd(flow/particle_kernels.cpp matter/distance_kernels.cpp matter/elastic_kernels.cpp)

add_subdirectory(rigid/jolt)
add_subdirectory(rigid/bullet)
