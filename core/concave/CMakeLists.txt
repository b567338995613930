scree_layer(concave PUBLIC scree_spatial PRIVATE ${QHULL_LIBRARY})
target_include_directories(scree_concave SYSTEM PRIVATE ${QHULL_INCLUDE_DIR})
