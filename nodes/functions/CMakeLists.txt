scree_layer(nodes_functions PUBLIC scree_node)
