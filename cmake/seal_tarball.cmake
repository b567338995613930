# CPack runs this on the tree that it is about to pack. The .deb goes on using the system's TBB.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} --install ${CPACK_SCREE_BUILD}
    --prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX} --component scree_seal)
endif()
