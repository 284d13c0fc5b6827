#!/usr/bin/env bash
# Usage: consume.sh CASE [BUILD_DIR]
# Builds and runs the outside project in consumer/. CASE is one of the functions at the end; BUILD_DIR holds the
# build that the case `installed` installs.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../..
built=${2-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

no_dependencies=(-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON -DBOXEN_ALLOW_DOWNLOADS=OFF)
# Unoptimised, in few units and for one instruction set: these builds test the build system.
quickly=(-DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

# Highway is downloaded if it was for the build under test.
highway=(-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON -DBOXEN_HIGHWAY_ARCHIVE="${HIGHWAY_ARCHIVE-}")
[[ -n ${HIGHWAY_ARCHIVE-} ]] || highway=()

# consume DIR PROGRAM [CMAKE_ARGUMENTS...]
consume() {
    cmake -S "$here/consumer" -B "$1" -G Ninja --no-warn-unused-cli "${@:3}"
    cmake --build "$1" --target "$2"
    "$1/$2"
}

# consume_by_pkg_config PACKAGE PROGRAM
consume_by_pkg_config() {
    local libdir flags
    libdir=$(dirname "$(find "$work/prefix" -name pkgconfig)")
    read -ra flags <<<"$(PKG_CONFIG_PATH=$libdir/pkgconfig:${PKG_CONFIG_PATH-} pkg-config --cflags --libs "$1")"
    "${CXX:-c++}" -std=c++20 "$here/consumer/$2.cpp" -o "$2" "${flags[@]}"
    LD_LIBRARY_PATH=$libdir:${LD_LIBRARY_PATH-} "./$2"
}

# Installs a build and then moves the install, which must not matter.
install_moved() {
    cmake --install "$1" --prefix "$work/first" >/dev/null
    mv first prefix
    from_package=(-DFROM=package -DCMAKE_PREFIX_PATH="$work/prefix")
}

installed() {
    install_moved "$built"
    consume library use_library "${from_package[@]}"
    consume core use_core "${from_package[@]}" -DCOMPONENTS=core "${no_dependencies[@]}"
    consume_by_pkg_config boxen use_library
}

core_as_subdirectory_then_installed() {
    consume nested use_core -DFROM=subdirectory -DLOCATION="$root" -DBOXEN_BUILD_LIBRARY=OFF -DBOXEN_INSTALL=ON \
        "${no_dependencies[@]}"
    install_moved nested
    consume core use_core "${from_package[@]}" "${no_dependencies[@]}"
    consume_by_pkg_config boxen-core use_core
}

static_as_subdirectory() {
    consume nested use_library -DFROM=subdirectory -DLOCATION="$root" "-DCMAKE_CXX_FLAGS=-march=native"
}

shared_from_git_then_installed() {
    git init -q -b main repository
    cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,src} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm "The sources"
    consume fetched use_library -DFROM=git -DLOCATION="file://$work/repository" -DBUILD_SHARED_LIBS=ON \
        -DBOXEN_INSTALL=ON "${quickly[@]}" "${highway[@]}"
    install_moved fetched
    rm -rf fetched
    compgen -G 'prefix/lib*/libboxen.so*'
    consume library use_library "${from_package[@]}" "${no_dependencies[@]}"
    consume_by_pkg_config boxen use_library
}

"$1"
