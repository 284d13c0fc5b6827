# Built with the library by pip. On its own, it builds against an installed boxen that find_package can find.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET boxen::boxen)
    project(boxen_python LANGUAGES CXX)
    set(CMAKE_CXX_STANDARD 20)
    find_package(boxen CONFIG REQUIRED)
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS
    bindings/bounds.cpp bindings/contacts.cpp bindings/containers.cpp bindings/long_call.cpp bindings/meshes.cpp
    bindings/module.cpp bindings/pair_functions.cpp bindings/scalar_functions.cpp bindings/scenes.cpp
    bindings/voxels.cpp)
target_link_libraries(_native PRIVATE boxen::boxen)
target_compile_definitions(_native PRIVATE BOXEN_VERSION="${boxen_VERSION}")
if(NOT MSVC)
    target_compile_options(_native PRIVATE -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${BOXEN_WERROR}>:-Werror>)
endif()
# A Highway outside the system's folders, as in conda, must still be found after installing.
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS _native LIBRARY DESTINATION boxen COMPONENT python)

add_subdirectory(../bench/python bench EXCLUDE_FROM_ALL)
