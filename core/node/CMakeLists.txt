scree_layer(node PUBLIC scree_field)
