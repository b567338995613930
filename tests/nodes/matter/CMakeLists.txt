scree_test(matter_nodes scree_physics scree_test_support hwy::hwy)
