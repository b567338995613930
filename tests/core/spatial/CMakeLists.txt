scree_test(spatial scree_spatial hwy::hwy)
