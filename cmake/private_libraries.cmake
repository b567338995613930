# Third-party libraries are loaded from private copies in lib/scree. private_libraries.py says why.

include(GNUInstallDirs)
find_program(SCREE_PATCHELF patchelf REQUIRED)
find_program(SCREE_PYTHON python3 REQUIRED)
set(scree_private_folder ${PROJECT_BINARY_DIR}/lib/scree)

# scree_use_private_libraries(target folder): for a binary that is installed into that folder of the prefix.
function(scree_use_private_libraries target folder)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/private_libraries.py)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH way ${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/scree)
  set_target_properties(${target} PROPERTIES BUILD_RPATH ${scree_private_folder} INSTALL_RPATH "$ORIGIN/${way}")
  # A RUNPATH would hide the host's own search path. In conda's Python the system's older C++ library would
  # then be loaded, and PyTorch could no longer be imported.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${SCREE_PYTHON} -B ${script} ${SCREE_PATCHELF} ${scree_private_folder} $<TARGET_FILE:${target}>)
endfunction()

# scree_module(target sources...): a library in lib/scree, for core/platform/module.hpp to load.
function(scree_module target)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE scree_settings)
  target_link_options(${target} PRIVATE ${scree_no_undefined})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${scree_private_folder})
  scree_use_private_libraries(${target} ${CMAKE_INSTALL_LIBDIR}/scree)
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/scree)
endfunction()
