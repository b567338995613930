scree_layer(fracture PUBLIC scree_spatial)
# Cutting meshes gains a sixth from it.
scree_optimize(scree_fracture -O3)
