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
# Below -O3, GCC keeps the loop that reads a vector's three planes, and passes the vector through memory.
set_source_files_properties(../mesh/cut.cpp ../mesh/cut_caps.cpp ../mesh/cut_faces.cpp ../mesh/cut_points.cpp
  ../mesh/measure.cpp ../mesh/mesh.cpp ../mesh/new_faces.cpp ../mesh/normals.cpp ../mesh/polygon.cpp
  ../mesh/propagate.cpp ../mesh/shading.cpp PROPERTIES COMPILE_OPTIONS -O3)
