scree_layer(field PUBLIC scree_geometry PRIVATE hwy::hwy)
file(GLOB sources CONFIGURE_DEPENDS build/*.cpp compile/*.cpp run/*.cpp)
target_sources(scree_field PRIVATE ${sources})
scree_simd(build/elementary.cpp build/noise.cpp run/loops.cpp run/pair_pass.cpp)

# Without Xbyak, or on another kind of machine, fields run through Highway's loops alone.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
  if(XBYAK_INCLUDE_DIR)
    target_include_directories(scree_field SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
    set_source_files_properties(compile/machine_code.cpp PROPERTIES COMPILE_DEFINITIONS SCREE_MACHINE_CODE)
  endif()
endif()
