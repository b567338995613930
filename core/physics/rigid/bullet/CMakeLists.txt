target_sources(scree_physics PRIVATE entry.cpp)

# The build in double precision, where there is one, keeps small bodies steady on large ones.
find_path(BULLET_INCLUDE_DIR btBulletDynamicsCommon.h PATH_SUFFIXES bullet)
set(libraries)
foreach(name BulletDynamics BulletCollision LinearMath)
  find_library(${name}_LIBRARY NAMES ${name}-float64 ${name})
  if(NOT ${name}_LIBRARY OR NOT BULLET_INCLUDE_DIR)
    message(STATUS "Leaving out Bullet, which was not found")
    return()
  endif()
  list(APPEND libraries ${${name}_LIBRARY})
endforeach()

add_library(scree_bullet STATIC engine.cpp joints.cpp manifolds.cpp pieces.cpp probes.cpp
  responses.cpp shapes.cpp solver.cpp sweeps.cpp)
target_include_directories(scree_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIR})
target_link_libraries(scree_bullet PRIVATE scree_settings ${libraries})
scree_precompiled(scree_bullet)
if(libraries MATCHES "-float64")
  target_compile_definitions(scree_bullet PRIVATE BT_USE_DOUBLE_PRECISION)
endif()
target_link_libraries(scree_physics PRIVATE scree_bullet)

file(STRINGS ${BULLET_INCLUDE_DIR}/LinearMath/btScalar.h version REGEX "^#define BT_BULLET_VERSION ")
string(REGEX REPLACE ".* ([0-9])([0-9]+).*" "\\1.\\2" version "${version}")
set_source_files_properties(entry.cpp TARGET_DIRECTORY scree_physics
  PROPERTIES COMPILE_DEFINITIONS SCREE_BULLET_VERSION="${version}")
