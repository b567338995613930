scree_layer(geometry PUBLIC scree_base PRIVATE Eigen3::Eigen)
