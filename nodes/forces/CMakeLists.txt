scree_layer(nodes_forces PUBLIC scree_node)
