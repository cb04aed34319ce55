# The install rules, the CMake package and the archive. No absolute path is written into any.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/prefab")
set(sample_folder "${CMAKE_INSTALL_DATADIR}/prefab/sample")

get_property(libraries GLOBAL PROPERTY PREFAB_LIBRARIES)
list(REMOVE_ITEM libraries prefab_compiler)
install(TARGETS ${libraries} EXPORT prefab-targets
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT prefab-targets NAMESPACE prefab:: DESTINATION "${package_folder}")
if(PREFAB_BUILD_COMPILER)
  # Shared libraries from outside the system's folders must still be found once it is installed.
  set_target_properties(prefabc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS prefabc EXPORT prefab-targets)
  install(TARGETS prefab_compiler EXPORT prefab-compiler-targets)
  install(EXPORT prefab-compiler-targets NAMESPACE prefab:: DESTINATION "${package_folder}")
endif()

install(CODE "
  include([[${PROJECT_SOURCE_DIR}/cmake/InstallHeaders.cmake]])
  prefab_install_headers([[${PROJECT_SOURCE_DIR}/lib]] [[${CMAKE_INSTALL_INCLUDEDIR}]])")
install(FILES "${prefab_PLAY2D_SCHEMA}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/prefab/play2d")
install(DIRECTORY schemas prefabs DESTINATION "${sample_folder}")
install(DIRECTORY examples/minimal examples/tutorial
  DESTINATION "${CMAKE_INSTALL_DATADIR}/prefab/examples"
  FILES_MATCHING PATTERN "*.cpp" PATTERN "*.yaml" PATTERN CMakeLists.txt PATTERN build EXCLUDE)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)

file(RELATIVE_PATH sample_from_package
  "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/prefab" "${CMAKE_INSTALL_FULL_DATADIR}/prefab/sample")
file(RELATIVE_PATH headers_from_package
  "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/prefab" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/prefab-config.cmake.in package/prefab-config.cmake @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/prefab-config-version.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/prefab-config.cmake"
  "${PROJECT_BINARY_DIR}/package/prefab-config-version.cmake"
  cmake/Bake.cmake cmake/CheckInputs.cmake cmake/CompilerLibraries.cmake cmake/DependencyNames.cmake
  DESTINATION "${package_folder}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
