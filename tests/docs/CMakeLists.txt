# Compiles and runs every C++ block of the README and the manual.
find_package(glm REQUIRED)
find_program(AWK awk REQUIRED)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT blocks.cpp
    COMMAND ${AWK} -f ${CMAKE_CURRENT_SOURCE_DIR}/extract.awk ${pages} > blocks.cpp
    DEPENDS extract.awk ${pages}
    VERBATIM)

add_executable(boxen_docs_test blocks.cpp)
target_link_libraries(boxen_docs_test PRIVATE boxen::boxen glm::glm)
boxen_warnings(boxen_docs_test)
target_compile_options(boxen_docs_test PRIVATE -O0 -Wno-unused-variable -Wno-unused-but-set-variable)
add_test(NAME docs.every_block_runs COMMAND boxen_docs_test)
