scree_layer(nodes_modeling PUBLIC scree_node PRIVATE scree_io scree_spatial)
