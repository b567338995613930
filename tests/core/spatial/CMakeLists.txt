find_package(embree 3 REQUIRED)
scree_test(spatial scree_spatial hwy::hwy embree)
