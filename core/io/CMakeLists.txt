scree_layer(io PUBLIC scree_geometry)
