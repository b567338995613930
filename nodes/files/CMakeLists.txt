scree_layer(nodes_files PUBLIC scree_node PRIVATE scree_io)
