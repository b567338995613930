scree_layer(test_support PUBLIC scree_api)
