# Install rules: the headers, the library if it is built, a CMake package and pkg-config files.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/boxen)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The .pc files find the prefix from their own place, so an install can be moved.
foreach(dir IN ITEMS INCLUDEDIR LIBDIR)
    file(RELATIVE_PATH pc_${dir} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${dir}})
endforeach()

function(boxen_install_pkgconfig name)
    configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_dir})
endfunction()

install(DIRECTORY include/boxen TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS boxen_core EXPORT boxen-core-targets)
install(EXPORT boxen-core-targets NAMESPACE boxen:: DESTINATION ${package_dir})
boxen_install_pkgconfig(boxen-core)

set(library_type NONE)
if(TARGET boxen)
    install(TARGETS boxen EXPORT boxen-library-targets)
    install(EXPORT boxen-library-targets NAMESPACE boxen:: DESTINATION ${package_dir})

    # Whoever links the static library must link what it uses too.
    get_target_property(library_type boxen TYPE)
    set(pc_requires boxen-core)
    if(library_type STREQUAL "STATIC_LIBRARY")
        string(APPEND pc_requires " libhwy")
        set(pc_libs ${CMAKE_THREAD_LIBS_INIT})
    endif()
    boxen_install_pkgconfig(boxen)
endif()

configure_package_config_file(cmake/boxen-config.cmake.in boxen-config.cmake
    INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
# A project that asks for an older release keeps building.
write_basic_package_version_file(boxen-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/boxen-config.cmake ${PROJECT_BINARY_DIR}/boxen-config-version.cmake
    DESTINATION ${package_dir})
