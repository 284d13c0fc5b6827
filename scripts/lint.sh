#!/usr/bin/env bash
# Runs clang-format and clang-tidy on all C++: the library, tests, benchmark, examples and Python bindings.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages "${library_packages[@]}" clang-format-14 clang-tidy-14 clang-14 git jq pkgconf \
    libassimp-dev libglm-dev libgmp-dev libgtest-dev libstb-dev libbenchmark-dev libmpfr-dev \
    libboost-dev libbullet-dev libcgal-dev libcglm-dev libeigen3-dev libembree-dev libfcl-dev libimath-dev

git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-14 --dry-run --Werror

build=$PWD/build/lint
cmake --preset test -B "$build" --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-14 -DBOXEN_BUILD_BENCHMARKS=ON \
    -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC >/dev/null
