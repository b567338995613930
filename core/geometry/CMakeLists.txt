# Qhull's own CMake files insist on its command-line programs, and OpenSubdiv's on libraries that Debian leaves out.
find_path(QHULL_INCLUDE_DIR libqhull_r/qhull_ra.h REQUIRED)
find_library(QHULL_LIBRARY qhull_r REQUIRED)
find_path(OPENSUBDIV_INCLUDE_DIR opensubdiv/sdc/catmarkScheme.h REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

scree_layer(geometry PUBLIC scree_base
  PRIVATE Eigen3::Eigen ${MESHOPTIMIZER_LIBRARY} ${OPENSUBDIV_LIBRARY} ${QHULL_LIBRARY})
target_include_directories(scree_geometry SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR} ${QHULL_INCLUDE_DIR})
# The kinds of component and the general operations need each other, so they are one library.
file(GLOB sources CONFIGURE_DEPENDS ../curves/*.cpp ../matter/*.cpp ../mesh/*.cpp ../shape/*.cpp)
target_sources(scree_geometry PRIVATE ${sources})
# Cutting meshes gains a sixth from it.
scree_optimize(scree_geometry -O3)
