scree_test(exec scree_test_support)
