scree_test(compile scree_test_support GTest::gmock)
