# A program of its own, since it adds a kind to the table of components.
scree_test(components scree_test_support scree_bake scree_render)
