scree_layer(field PUBLIC scree_geometry PRIVATE hwy::hwy)
