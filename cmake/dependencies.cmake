# Finds Highway, or downloads it, and the system's threads.

if(NOT TARGET hwy::hwy AND NOT TARGET hwy)
    find_package(hwy 1.0.3 CONFIG QUIET)
endif()
if(NOT TARGET hwy::hwy AND NOT TARGET hwy)
    if(NOT BOXEN_ALLOW_DOWNLOADS)
        message(FATAL_ERROR "boxen::boxen needs Highway 1.0.3 or later (libhwy-dev). Install it, "
                            "or set BOXEN_ALLOW_DOWNLOADS=ON, or BOXEN_BUILD_LIBRARY=OFF for boxen::core alone.")
    endif()
    include(FetchContent)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    set(HWY_ENABLE_CONTRIB OFF CACHE BOOL "")
    set(HWY_ENABLE_EXAMPLES OFF CACHE BOOL "")
    set(HWY_ENABLE_TESTS OFF CACHE BOOL "")
    # A shared Highway in the install's folder would not be found from a shared boxen.
    set(HWY_FORCE_STATIC_LIBS ON CACHE BOOL "")
    set(HWY_ENABLE_INSTALL ${BOXEN_INSTALL} CACHE BOOL "")
    set(BOXEN_HIGHWAY_ARCHIVE https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
        CACHE STRING "The address or path of Highway 1.2.0's archive")
    if(POLICY CMP0135)
        cmake_policy(SET CMP0135 NEW)
    endif()
    FetchContent_Declare(highway URL ${BOXEN_HIGHWAY_ARCHIVE}
        URL_HASH SHA256=7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)
    FetchContent_MakeAvailable(highway)
    get_target_property(highway_includes hwy INTERFACE_INCLUDE_DIRECTORIES)
    set_target_properties(hwy PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${highway_includes}")
    # Its sources do not compile as one, whatever the enclosing project asks for.
    set_target_properties(hwy PROPERTIES UNITY_BUILD OFF)
endif()
if(NOT TARGET hwy::hwy)
    add_library(hwy::hwy ALIAS hwy)
endif()

find_package(Threads REQUIRED)
