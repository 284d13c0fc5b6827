# boxen_add_release_test(release name libraries...): the program release/name.cpp. Unoptimised, to compile quickly.
function(boxen_add_release_test release name)
    string(MAKE_C_IDENTIFIER boxen_release_${release}_${name} target)
    add_executable(${target} ${release}/${name}.cpp)
    target_link_libraries(${target} PRIVATE ${ARGN})
    target_compile_options(${target} PRIVATE -O0)
    boxen_warnings(${target})
    add_test(NAME release.${release}.${name} COMMAND ${target})
endfunction()

boxen_add_release_test(1.0 core boxen::core)
boxen_add_release_test(1.1 core boxen::core)
if(TARGET boxen::boxen)
    boxen_add_release_test(1.0 containers boxen::boxen)
    boxen_add_release_test(1.0 meshes boxen::boxen)

    find_package(glm REQUIRED)
    boxen_add_release_test(1.1 containers boxen::boxen)
    boxen_add_release_test(1.1 manual boxen::boxen)
    boxen_add_release_test(1.1 manual_glm boxen::boxen glm::glm)
    boxen_add_release_test(1.1 meshes boxen::boxen)
    boxen_add_release_test(1.1 scenes boxen::boxen)

    boxen_add_release_test(2.0 contacts boxen::boxen)
    boxen_add_release_test(2.0 solids boxen::boxen)
endif()

add_test(NAME release.unchanged COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/unchanged.cmake)
