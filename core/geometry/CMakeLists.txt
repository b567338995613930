scree_layer(geometry PUBLIC scree_base PRIVATE Eigen3::Eigen)
# The kinds of component and the general operations need each other, so they are one library.
file(GLOB sources CONFIGURE_DEPENDS ../mesh/*.cpp ../shape/*.cpp)
target_sources(scree_geometry PRIVATE ${sources})
