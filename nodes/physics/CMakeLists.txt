scree_layer(nodes_physics PUBLIC scree_node PRIVATE scree_physics)
