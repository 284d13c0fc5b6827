find_package(glm REQUIRED)

# The judge needs one definition of answers_of, which each program brings: core/comparison/answers.cpp, with its flags.
add_library(boxen_core_judge STATIC comparison/judge.cpp)
target_link_libraries(boxen_core_judge PUBLIC boxen_test_support)
target_compile_options(boxen_core_judge PRIVATE ${BOXEN_STRICT_ARITHMETIC})
boxen_warnings(boxen_core_judge)

add_library(boxen_core_answers OBJECT comparison/answers.cpp)
target_link_libraries(boxen_core_answers PRIVATE boxen_test_support)
boxen_warnings(boxen_core_answers)

boxen_add_test(boxen_core_tests
    SOURCES
        ../exact/sign_test.cpp
        slabs_test.cpp
        bounds_test.cpp
        box_test.cpp
        capsule_test.cpp
        convex_pairs_test.cpp
        distance_test.cpp
        frustum_test.cpp
        mat4_test.cpp
        obvious_calls_test.cpp
        oriented_box_test.cpp
        overlap_test.cpp
        plane_test.cpp
        ray_test.cpp
        segment_test.cpp
        slope_ray_test.cpp
        sphere_test.cpp
        sweep_test.cpp
        to_string_test.cpp
        transform_test.cpp
        triangle_overlap_test.cpp
        triangle_test.cpp
        vec3_test.cpp
    LIBRARIES boxen_core_answers boxen_core_judge glm::glm)
# The bulk of the calls runs in answers.cpp, as optimised as the build. The examples here are compiled as one
# unoptimised unit, which takes a tenth of the time.
set_target_properties(boxen_core_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(boxen_core_tests PRIVATE -O0)
