# An outside project that uses boxen. FROM says how it gets it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(FROM STREQUAL "package")
    find_package(boxen 1.0 REQUIRED ${COMPONENTS})
elseif(FROM STREQUAL "subdirectory")
    add_subdirectory(${LOCATION} boxen)
elseif(FROM STREQUAL "git")
    include(FetchContent)
    FetchContent_Declare(boxen GIT_REPOSITORY ${LOCATION} GIT_TAG main)
    FetchContent_MakeAvailable(boxen)
endif()

add_executable(use_core use_core.cpp)
target_link_libraries(use_core PRIVATE boxen::core)

if(TARGET boxen::boxen)
    add_executable(use_library use_library.cpp)
    target_link_libraries(use_library PRIVATE boxen::boxen)
endif()
