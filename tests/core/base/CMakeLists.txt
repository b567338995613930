scree_test(base scree_base)
