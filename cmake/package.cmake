# What `cmake --install` and CPack put where. Every path in the tree is relative, so it can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/scree)
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/scree)

install(TARGETS scree scree_plugin EXPORT scree LIBRARY NAMELINK_COMPONENT scree_development)
install(DIRECTORY ${scree_private_folder}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/scree
  FILES_MATCHING PATTERN libscree-*)
install(DIRECTORY graphs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/scree/graphs)
install(FILES LICENSE DESTINATION ${doc_folder})
if(TARGET scree_jolt)
  install(FILES cmake/LICENSE.Jolt DESTINATION ${doc_folder})
endif()
# Headers and archives are compiled in, so they have no private copy that would bring its notice.
file(STRINGS tools/packages/build.txt packages REGEX "-dev$")
file(STRINGS tools/packages/amd64.txt more_packages REGEX "-dev$")
foreach(package IN LISTS packages more_packages)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    string(REGEX REPLACE "-dev$" ".copyright" name ${package})
    install(FILES ${notice} DESTINATION ${doc_folder}/third_party RENAME ${name})
  endif()
endforeach()
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${SCREE_PYTHON}]] -B
    [[${PROJECT_SOURCE_DIR}/cmake/seal.py]] [[${SCREE_PATCHELF}]] \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\"
    [[${CMAKE_INSTALL_LIBDIR}]])"
  COMPONENT scree_seal EXCLUDE_FROM_ALL)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME scree_development)
install(DIRECTORY runtime/api/include/ TYPE INCLUDE)
install(EXPORT scree NAMESPACE scree:: FILE scree-config.cmake DESTINATION ${config_folder})
write_basic_package_version_file(scree-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/scree-config-version.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/scree.pc.in scree.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/scree.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT SCREE_PROGRAM)
  return()
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME scree_tools)
install(TARGETS scree_cli)
# For the wheel, which has its own place for the Python package.
install(TARGETS scree_cli COMPONENT scree_command EXCLUDE_FROM_ALL)
install(DIRECTORY tools/python/scree DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs/ DESTINATION ${doc_folder})
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/scree PATTERN __pycache__ EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The Scree authors")
  set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
  set(CPACK_PACKAGE_DESCRIPTION
    "Scree runs YAML graphs of geometry, particles and rigid bodies, from the command\nline or from C, C++ and Python.")
  set(CPACK_PACKAGE_FILE_NAME scree-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/seal_tarball.cmake)
  set(CPACK_SCREE_BUILD ${PROJECT_BINARY_DIR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, python3-numpy")
  include(CPack)
endif()
