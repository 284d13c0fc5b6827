find_package(GTest REQUIRED)
include(GoogleTest)

# boxen_add_test(name SOURCES files... [LIBRARIES targets...]): a GoogleTest program with the oracle and the generators.
function(boxen_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE ${test_LIBRARIES} boxen_test_support GTest::gtest_main)
    boxen_warnings(${name})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# For the oracle: strict arithmetic whatever the build's flags. Optimised, so that it calls no small inline function of
# which the linker could pick a test's -ffast-math copy.
set(BOXEN_STRICT_ARITHMETIC -O1 -fno-fast-math -ffp-contract=off)

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(flags)
add_subdirectory(release)

if(TARGET boxen::boxen)
    add_subdirectory(library)
    add_subdirectory(golden)
    add_subdirectory(fuzz)
    add_subdirectory(docs)
    if(BOXEN_INSTALL)
        add_subdirectory(install)
    endif()
endif()
