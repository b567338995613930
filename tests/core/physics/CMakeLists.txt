scree_test(physics scree_physics)
