scree_test(functions scree_nodes_functions hwy::hwy)
