find_package(tinyexr REQUIRED)
scree_test(modeling_nodes scree_test_support hwy::hwy tinyexr::tinyexr)
