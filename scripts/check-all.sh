#!/usr/bin/env bash
# Runs the tests in builds other than the usual one.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

usage() {
    cat <<'END'
Usage: scripts/check-all.sh [CHECK...]

With no argument, every check but the last. Each builds in build/CHECK.

flags        the core under many compilers and flags
sanitizers   AddressSanitizer and UndefinedBehaviorSanitizer, built by Clang 19
threads      ThreadSanitizer on concurrent and threaded calls
clang        the library and its tests, built by Clang 14
subdirectory the static library inside an outside project that has -march=native
aarch64      cross-compiled, and run on NEON and SVE under qemu-user; needs Debian, whose archive has arm64
highway      with conda-forge's Highway 1.4; needs micromamba
oldest       C++ and Python with GCC 11, CMake 3.22, Python 3.10 and the Highway that CMake downloads;
             needs micromamba and Debian
windows      built by MinGW, and run under Wine; needs Debian
clang_cl     what boxen tells Clang's Microsoft mode, by the code that it emits
32_bits      grids of more than 2^32 cells, on i686
cuda         host code and kernels in .cu files; needs nvcc
fuzz         libFuzzer against the oracle
readers      atheris on the command's file readers
quick        a small part of flags, cuda and sanitizers, for CI

JOBS sets how many processes run at once, and OPTIMIZE the optimisation flag, by default -O1.
END
}

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
jobs=${JOBS:-$(nproc)}

# build NAME FLAGS [CMAKE_ARGUMENTS...]: builds the targets that `targets` names, by default all, in build/NAME.
build() {
    require_packages "${library_packages[@]}" libglm-dev libgmp-dev libgtest-dev
    cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DBOXEN_BUILD_TESTS=ON \
        -DBOXEN_INSTALL=OFF -DBOXEN_WERROR=ON -DCMAKE_CXX_FLAGS="${OPTIMIZE:--O1} $2" "${@:3}"
    cmake --build "build/$1" --parallel "$jobs" --target "${targets:-all}"
}

# run_tests FOLDER [CTEST_ARGUMENTS...]
run_tests() {
    ctest --test-dir "build/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# run_sharded FILTER COMMAND...: runs those tests of a GoogleTest program in several processes.
run_sharded() {
    seq 0 7 | xargs -P "$jobs" -I {} env GTEST_TOTAL_SHARDS=8 GTEST_SHARD_INDEX={} \
        "${@:2}" --gtest_brief=1 --gtest_filter="$1"
}

sanitize='-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'

check_flags() {
    scripts/check-flags.sh
}

check_sanitizers() {
    require_packages clang-19 libclang-rt-19-dev
    build sanitizers "$sanitize -gline-tables-only" -DCMAKE_CXX_COMPILER=clang++-19
    # A sanitizer's own allocator does not survive a fork amid threads.
    run_tests sanitizers --exclude-regex Forked
}

check_threads() {
    targets=tests/library/all build threads "-fsanitize=thread -g1"
    build/threads/tests/library/boxen_executor_test --gtest_filter='-*Fork*'
    build/threads/tests/library/boxen_library_test --gtest_filter='*Concurrent*:*Threads*'
}

check_clang() {
    require_packages clang-14
    targets=tests/library/all build clang "" -DCMAKE_CXX_COMPILER=clang++-14
    run_tests clang/tests/library
}

check_subdirectory() {
    require_packages "${library_packages[@]}"
    tests/install/consume.sh static_as_subdirectory
}

# apt_in FOLDER ARGUMENTS...: apt-get with package lists of its own, so that the system's stay as they are.
apt_in() {
    mkdir -p "$1/lists/partial"
    (cd "$1" && apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::State="$1" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$1" "${@:2}")
}

# unpack_arm64 FOLDER PACKAGE...
unpack_arm64() {
    local root=$1 package arm64=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
    apt_in "$root/apt" "${arm64[@]}" update
    apt_in "$root/apt" "${arm64[@]}" download "${@:2}"
    for package in "$root"/apt/*.deb; do dpkg-deb --extract "$package" "$root"; done
}

check_aarch64() {
    require_packages g++-aarch64-linux-gnu qemu-user
    local root=$PWD/build/aarch64/root
    local libraries=$root/usr/lib/aarch64-linux-gnu
    [[ -d $libraries ]] || unpack_arm64 "$root" libhwy-dev libhwy1 libgmp-dev libgmp10 libgtest-dev libglm-dev
    local qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$libraries")
    build aarch64 "-isystem $root/usr/include/aarch64-linux-gnu -Wno-psabi" \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
        -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_CROSSCOMPILING_EMULATOR="$(IFS=';' && echo "${qemu[*]}");-cpu;cortex-a72"
    # An emulated program cannot start itself anew, as the tests of BOXEN_SIMD_TARGET do. And QEMU itself fails an
    # assertion if a program forks amid threads.
    run_tests aarch64 --exclude-regex '^SimdTargetTest|ForkedAmid'
    # SVE is slow to emulate, so only the kernels are run on it.
    local tests='BoundsBatchTest*:*.Answers*:*.Finds*:*.PairsAsA*:*.ReportsTheSame*:IouMatrixTest*:SceneTest/*.Awkward*'
    tests+=':MeshPairsTest/*.Hard*:NearestTest/*.Hard*:InsideTest/*.Hard*:MeshSweepTest/*.Stops*:ClashTest/*.Tells*'
    tests+=':SeparationTest/*.Takes*:SeparationTest/*.Ends*'
    run_sharded "$tests" "${qemu[@]}" -cpu max,sve-default-vector-length=32 \
        build/aarch64/tests/library/boxen_library_test
}

# require_conda PREFIX PACKAGE...
require_conda() {
    command -v micromamba >/dev/null || { echo "This check needs micromamba on the PATH." >&2 && return 1; }
    [[ -d $1 ]] || micromamba create --yes --quiet --prefix "$1" --override-channels -c conda-forge "${@:2}"
}

check_highway() {
    local prefix=$PWD/build/highway/conda
    require_conda "$prefix" libhwy=1.4
    targets=tests/library/all build highway "" -Dhwy_DIR="$prefix/lib/cmake/hwy"
    grep -q "^hwy_DIR.*=$prefix" build/highway/CMakeCache.txt
    run_tests highway/tests/library
}

# Debian 13 has the very archive of Highway that CMake downloads.
sources=$PWD/build/sources
highway_archive=$sources/highway_1.2.0.orig.tar.gz
downloaded_highway=(-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON -DBOXEN_HIGHWAY_ARCHIVE="$highway_archive")

# Fetches Debian 13's sources of Highway and GMP, from the mirror that the system uses.
require_sources() {
    [[ ! -f $highway_archive ]] || return 0
    local mirror only_these=(-o Dir::Etc::SourceList="$sources/list" -o Dir::Etc::SourceParts=/dev/null)
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || { echo "This check needs Debian, after apt-get update." >&2 && return 1; }
    mkdir -p "$sources"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$sources/list"
    apt_in "$sources" "${only_these[@]}" update
    apt_in "$sources" "${only_these[@]}" source --download-only gmp highway
}

# No newer than the tools of Ubuntu 22.04. AVX2 stands for all instruction sets.
check_oldest() (
    local prefix=$PWD/build/oldest/conda
    require_packages g++-11 git pkgconf libassimp-dev libstb-dev
    require_conda "$prefix" cmake=3.22 python=3.10
    require_sources
    mkdir -p build/oldest/bin
    ln -sf "$prefix"/bin/{cmake,ctest} build/oldest/bin
    export PATH=$PWD/build/oldest/bin:$PATH CXX=g++-11
    build oldest "-march=haswell -maes -DHWY_COMPILE_ONLY_STATIC" "${downloaded_highway[@]}" \
        -DBOXEN_BUILD_EXAMPLES=ON -DBOXEN_INSTALL=ON
    run_tests oldest
    cmake --install build/oldest --prefix "$PWD/build/oldest/prefix" >/dev/null
    PYTHON=$prefix/bin/python PYTHON_BUILD=$PWD/build/oldest/python BOXEN_PREFIX=$PWD/build/oldest/prefix \
        scripts/test-python.sh
)

mingw=x86_64-w64-mingw32
for_windows=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_CXX_COMPILER="$mingw-g++-posix"
    -DCMAKE_C_COMPILER="$mingw-gcc-posix")

# Builds GMP and GoogleTest for Windows into a folder, and adds glm.
build_for_windows() {
    local root=$1
    [[ -d $root/gmp ]] || dpkg-source --no-copy --no-check --extract "$sources"/gmp_*.dsc "$root/gmp"
    [[ -f $root/gmp/Makefile ]] || (cd "$root/gmp" && autoreconf --install && ./configure --quiet --prefix="$root" \
        --host=$mingw --disable-assembly --disable-shared CC="$mingw-gcc-posix" CFLAGS=-O1)
    make --silent -C "$root/gmp" --jobs "$jobs" install
    cp "$root/gmp/gmpxx.h" "$root/include"
    cmake -S /usr/src/googletest -B "$root/gtest" -G Ninja --log-level=WARNING "${for_windows[@]}" -DBUILD_GMOCK=OFF \
        -DCMAKE_INSTALL_PREFIX="$root"
    cmake --build "$root/gtest" --parallel "$jobs" --target install
    mkdir -p "$root/share/glm"
    echo 'add_library(glm::glm INTERFACE IMPORTED)' >"$root/share/glm/glmConfig.cmake"
    cp -r /usr/include/glm "$root/include"
}

# AVX2 and the fallback stand for all instruction sets.
check_windows() (
    local root=$PWD/build/windows/root
    require_packages g++-mingw-w64-x86-64-posix wine wine64 googletest libglm-dev automake dpkg-dev libtool make
    require_sources
    mkdir -p "$root"
    [[ -d $root/include/glm ]] || build_for_windows "$root"
    export WINEPREFIX=$PWD/build/windows/wine WINEDEBUG=-all
    local disabled='HWY_SSE2|HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_ZEN4|HWY_AVX3_SPR'
    build windows "-isystem $root/include -Wa,-mbig-obj -DHWY_DISABLED_TARGETS='($disabled)'" "${for_windows[@]}" \
        "${downloaded_highway[@]}" -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_PREFIX_PATH="$root" \
        -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=wine
    # One server for all the tests, which would else each start their own.
    mkdir -p "$WINEPREFIX"
    wineserver --persistent=30 || true
    wineboot >/dev/null 2>&1
    run_tests windows
)

check_clang_cl() {
    scripts/check-clang-cl.sh
}

check_32_bits() {
    require_packages g++-i686-linux-gnu qemu-user
    mkdir -p build/32_bits
    i686-linux-gnu-g++ -std=c++20 -msse2 -mfpmath=sse -Iinclude -Isrc -Wall -Wextra -Wconversion -Werror -static \
        src/voxels/{grid,voxels}.cpp tests/library/voxels/large_grid.cpp -o build/32_bits/large_grid
    qemu-i386 build/32_bits/large_grid
}

check_cuda() {
    scripts/check-cuda.sh
}

check_fuzz() {
    scripts/fuzz.sh
}

check_readers() {
    scripts/fuzz-readers.sh
}

# Only the library is instrumented, for one instruction set. It is linked with the tests of the usual build.
check_quick() {
    scripts/check-flags.sh --quick
    if command -v nvcc >/dev/null; then
        scripts/check-cuda.sh --quick
    else
        echo "skipped the core in CUDA kernels: nvcc is not on the PATH"
    fi
    require_packages clang-14 libclang-rt-14-dev
    targets=boxen OPTIMIZE=-O0 build quick "$sanitize -DHWY_COMPILE_ONLY_STATIC" -DCMAKE_CXX_COMPILER=clang++-14 \
        -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    # Only an unoptimised build shows every helper that is called. The unity object has all but the kernels.
    tests/library/check-symbols.sh nm build/quick/src/CMakeFiles/boxen.dir/Unity/unity_0_cxx.cxx.o
    [[ -d build/test ]] || cmake --preset test
    cmake --build --preset test --parallel "$jobs" --target boxen_library_test
    local objects
    mapfile -t objects < <(find build/test/tests/library/CMakeFiles/boxen_{plain_loop,strict_caller}.dir -name '*.o')
    clang++-14 -fsanitize=address,undefined "${objects[@]}" build/test/tests/support/libboxen_test_support.a \
        build/quick/src/libboxen.a -lgtest_main -lgtest -lgmp -lhwy -o build/quick/library_test
    local tests='BoundsBatchTest/0.Equals*:ContainerTest/0.Answers*:ContainerTest/2.Answers*:*.RefusesBad*:*InputTest*'
    tests+=':ContainerTest/2.SurvivesEdits*:BoxTreeTest/0.PairsAsA*:MeshTest/0.Answers*:VoxelsTest/0.Hard*'
    tests+=':NearestTest/0.Hard*:InsideTest/0.Hard*:InsideTest/0.Few*:MeshShapesTest/0.Finds*:MeshSweepTest/0.Stops*'
    tests+=':SceneTest/0.Awkward*:MeshPairsTest/0.Hard*:ClashTest/0.Tells*:ClashTest/0.Gives*'
    tests+=':SolidTest/0.Hard*:SolidTest/0.Boxes*:SolidTest/0.Holes*:LeavingTest/0.NoRay*:SceneSolidsTest/0.*'
    tests+=':ClashDepthTest/0.Hard*:ClashDepthTest/0.ADuplicate*:SeparationTest/0.Takes*:SlideTest/0.Keeps*'
    tests+=':BodiesTest/0.Each*:SectionTest/0.IsClosed*:SectionTest/0.Curves*'
    run_sharded "$tests" build/quick/library_test
}

(($#)) || set -- flags sanitizers threads clang subdirectory aarch64 highway oldest windows clang_cl 32_bits cuda \
    fuzz readers
[[ $1 != -h && $1 != --help ]] || { usage && exit; }
for check in "$@"; do
    declare -F "check_$check" >/dev/null || { usage >&2 && exit 2; }
done
for check in "$@"; do
    echo "== $check"
    "check_$check"
done
echo "Passed: $*"
