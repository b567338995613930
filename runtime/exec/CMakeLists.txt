scree_layer(exec PUBLIC scree_compile)
