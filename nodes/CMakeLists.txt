scree_layer(nodes PUBLIC scree_node PRIVATE scree_fracture scree_io scree_physics scree_sdf scree_spatial)
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
target_sources(scree_nodes PRIVATE ${sources})
