scree_test(field scree_field hwy::hwy)
