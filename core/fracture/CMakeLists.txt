scree_layer(fracture PUBLIC scree_spatial)
