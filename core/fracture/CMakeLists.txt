scree_layer(fracture PUBLIC scree_spatial)
# For the reason given in ../geometry.
set_source_files_properties(cells.cpp fracture.cpp solids.cpp PROPERTIES COMPILE_OPTIONS -O3)
