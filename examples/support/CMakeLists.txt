# Reads mesh files for the demo and the benchmark.
find_package(PkgConfig REQUIRED)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)

add_library(boxen_mesh_file STATIC mesh_file.cpp)
target_compile_features(boxen_mesh_file PUBLIC cxx_std_20)
target_include_directories(boxen_mesh_file PUBLIC .)
target_link_libraries(boxen_mesh_file PRIVATE PkgConfig::ASSIMP)
boxen_warnings(boxen_mesh_file)
