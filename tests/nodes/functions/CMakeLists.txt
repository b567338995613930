scree_test(functions scree_nodes hwy::hwy)
