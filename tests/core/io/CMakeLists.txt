find_package(GIF REQUIRED)
find_package(TinyGLTF REQUIRED)
scree_test(io scree_io scree_shape GIF::GIF TinyGLTF::TinyGLTF ${SCREE_STB_LIBRARY})
