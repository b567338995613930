scree_layer(nodes_geometry PUBLIC scree_node PRIVATE scree_io)
