scree_layer(nodes_sdf PUBLIC scree_node PRIVATE scree_sdf)
