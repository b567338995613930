scree_test(nodes_forces scree_test_support hwy::hwy)
