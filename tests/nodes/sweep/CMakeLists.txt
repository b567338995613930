scree_test(sweep scree_test_support)
