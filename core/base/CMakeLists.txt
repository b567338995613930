scree_layer(base PUBLIC fmt::fmt PRIVATE TBB::tbb)
