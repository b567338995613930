# xxHash ships no CMake files, and zstd only on some systems.
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

scree_layer(bake PUBLIC scree_compile PRIVATE scree_physics scree_sdf ${ZSTD_LIBRARY} ${XXHASH_LIBRARY})
target_include_directories(scree_bake SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
file(GLOB sources CONFIGURE_DEPENDS codecs/*.cpp)
target_sources(scree_bake PRIVATE ${sources})
