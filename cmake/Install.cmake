# The CMake and pkg-config packages, and the .deb.
include(CMakePackageConfigHelpers)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/aglow)
# Every later version compiles the programs of an earlier one, which is what find_package asks about. A program that is
# already compiled is another matter: it is held to its minor version by the shared library's name.
write_basic_package_version_file(aglow-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/aglow-config.cmake ${PROJECT_BINARY_DIR}/aglow-config-version.cmake DESTINATION ${package})
install(DIRECTORY include/aglow TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN Doxyfile EXCLUDE)

function(aglow_install_library target module description requires)
    install(TARGETS ${target} EXPORT ${target}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${target}-targets NAMESPACE aglow:: DESTINATION ${package})

    # Relative to the file itself, so that the package can be installed under any prefix.
    set(libraries ${CMAKE_INSTALL_FULL_LIBDIR})
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${libraries} OUTPUT_VARIABLE headers)
    file(CONFIGURE OUTPUT ${module}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers@

Name: @module@
Description: @description@
Version: @PROJECT_VERSION@
Requires: @requires@
Cflags: -I${includedir}
Libs: -L${libdir} -l@target@ @CMAKE_THREAD_LIBS_INIT@
]])
    install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

aglow_install_library(aglow aglow "${PROJECT_DESCRIPTION}" "")
if(TARGET aglow_bakefile)
    aglow_install_library(aglow_bakefile aglow-bakefile "Aglow's PRT probes as files" "aglow libzstd")
endif()
if(TARGET aglow_cli)
    install(TARGETS aglow_cli)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The Aglow project")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan-dev, libzstd-dev, mesa-vulkan-drivers | vulkan-icd")
    include(CPack)
endif()
