# The peers are tuned for this CPU and boxen is not. They form a shared library that exports its entry points alone,
# so the linker cannot hand boxen's loops a tuned copy of an inline function.
find_package(PkgConfig REQUIRED)
pkg_check_modules(PEERS REQUIRED bullet eigen3 fcl gmp Imath libhwy mpfr)
find_package(embree 3 REQUIRED)

set(tuned_sources
    boost_rtree.cpp branch_free.cpp bullet.cpp bullet_walks.cpp cgal.cpp embree.cpp embree_points.cpp embree_rays.cpp
    header_tests.cpp textbook_turned.cpp vector_baselines.cpp)
# FCL and coal have libraries of their own, whose Eigen alignment must not change. The textbook rays get the flags of
# boxen's loops, as their table compares methods.
add_library(boxen_bench_peers SHARED ${tuned_sources} coal_loader.cpp fcl.cpp textbook_rays.cpp)
set_property(SOURCE ${tuned_sources} APPEND PROPERTY COMPILE_OPTIONS -march=native)
set_property(SOURCE cgal.cpp APPEND PROPERTY COMPILE_OPTIONS -frounding-math)
# Lets the compiler turn a choice between numbers into a select.
set_property(SOURCE branch_free.cpp embree_rays.cpp textbook_turned.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
# Highway 1.0.3 does not compile for a CPU with this target unless it is asked for.
set_property(SOURCE embree_rays.cpp vector_baselines.cpp APPEND PROPERTY COMPILE_DEFINITIONS HWY_WANT_AVX3_DL)
target_compile_definitions(boxen_bench_peers PRIVATE NDEBUG BOOST_ALLOW_DEPRECATED_HEADERS CGAL_NO_GMPXX)
target_compile_features(boxen_bench_peers PUBLIC cxx_std_20)
target_compile_options(boxen_bench_peers PRIVATE -fno-semantic-interposition)
target_include_directories(boxen_bench_peers SYSTEM PRIVATE ${PEERS_INCLUDE_DIRS})
target_link_libraries(boxen_bench_peers PRIVATE embree ${CMAKE_DL_LIBS} ${PEERS_LINK_LIBRARIES})
target_link_options(boxen_bench_peers PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(boxen_bench_peers PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
boxen_warnings(boxen_bench_peers)

# coal comes from its Python package, whose files are under COAL_PREFIX.
find_library(COAL_LIBRARY coal HINTS "${COAL_PREFIX}/lib" REQUIRED)
add_library(boxen_bench_coal MODULE coal.cpp)
target_compile_features(boxen_bench_coal PRIVATE cxx_std_20)
target_include_directories(boxen_bench_coal SYSTEM PRIVATE "${COAL_PREFIX}/include" ${PEERS_INCLUDE_DIRS})
target_link_libraries(boxen_bench_coal PRIVATE ${COAL_LIBRARY})
boxen_warnings(boxen_bench_coal)
add_dependencies(boxen_bench_peers boxen_bench_coal)
set_property(SOURCE coal_loader.cpp PROPERTY COMPILE_DEFINITIONS BOXEN_COAL_MODULE="$<TARGET_FILE:boxen_bench_coal>")

function(boxen_add_caller name)
    add_library(boxen_${name} OBJECT caller.cpp)
    target_compile_definitions(boxen_${name} PRIVATE BOXEN_CALLER_LOOP=${name}_ray_loop)
    target_compile_options(boxen_${name} PRIVATE -fno-semantic-interposition ${ARGN})
    target_link_libraries(boxen_${name} PRIVATE boxen::core)
    set_target_properties(boxen_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_link_libraries(boxen_bench_peers PRIVATE boxen_${name})
endfunction()
boxen_add_caller(plain_caller -O2)
boxen_add_caller(native_caller -O3 -march=native)
