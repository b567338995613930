scree_layer(fracture PUBLIC scree_spatial)
# Cutting meshes gains a sixth from it.
target_compile_options(scree_fracture PRIVATE $<$<CONFIG:Release>:-O3>)
