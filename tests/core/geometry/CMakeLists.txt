scree_test(geometry scree_geometry)
