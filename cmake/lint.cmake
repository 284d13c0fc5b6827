# Included by scripts/lint.sh. clang-tidy spends most of its time on headers, so it gets each large target as one unit.

function(boxen_unite_for_lint)
    set_target_properties(boxen boxen_test_support boxen_bench _native PROPERTIES
        UNITY_BUILD ON UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
endfunction()

cmake_language(DEFER CALL boxen_unite_for_lint)
