add_executable(boxen_golden golden.cpp)
target_link_libraries(boxen_golden PRIVATE boxen::boxen)
# The inputs are made with plain arithmetic, which must not be fused.
target_compile_options(boxen_golden PRIVATE -O0 -fno-fast-math -ffp-contract=off)
boxen_warnings(boxen_golden)
add_test(NAME golden.hashes COMMAND boxen_golden ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt)
