find_package(Boost REQUIRED CONFIG)
scree_layer(compile PUBLIC scree_document scree_node PRIVATE Boost::headers)
