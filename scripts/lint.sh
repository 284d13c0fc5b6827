#!/usr/bin/env bash
# Runs clang-format and clang-tidy on all C++: the library, tests, benchmark, examples and Python bindings.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=scripts/python-env.sh
source scripts/python-env.sh
require_packages "${library_packages[@]}" clang-14 clang-format-14 clang-tidy-14 git jq pkgconf \
    libassimp-dev libglm-dev libgmp-dev libgtest-dev libstb-dev libbenchmark-dev libmpfr-dev \
    libboost-dev libbullet-dev libcgal-dev libcglm-dev libeigen3-dev libembree-dev libfcl-dev libimath-dev
use_venv venv coal nanobind

status=0
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-14 --dry-run --Werror || status=1

# Nothing is built here. The vector kernels are the same source for every instruction set, so one is enough: AVX2,
# where there is a choice, as it has packets and streams too.
build=$PWD/build/lint
flags=-DHWY_COMPILE_ONLY_STATIC
[[ $(uname -m) != x86_64 ]] || flags+=' -march=haswell -maes'
cmake --preset test -B "$build" --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-14 -DBOXEN_BUILD_BENCHMARKS=ON \
    -DBOXEN_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(command -v python)" -DCMAKE_CXX_FLAGS="$flags" \
    -DCOAL_PREFIX="$(python -m cmeel cmake)" -DCMAKE_PROJECT_boxen_INCLUDE="$PWD/cmake/lint.cmake" >/dev/null

# One command for each of our sources, or for the unity file that includes it.
mkdir -p "$build/once"
jq --arg build "$PWD/build/" 'map(select(.file | contains("/Unity/") or (startswith($build) | not))) | unique_by(.file)' \
    "$build/compile_commands.json" >"$build/once/compile_commands.json"
mapfile -t units < <(jq -r '.[].file' "$build/once/compile_commands.json")

covered=$(printf '%s\n' "${units[@]}" && sed -n 's/^#include "\(\/.*\.cpp\)"/\1/p' "${units[@]}")
if git ls-files '*.cpp' | grep -vxFf <(xargs -d '\n' realpath --relative-to=. <<<"$covered"); then
    echo "lint: no CMake target has the files above, so clang-tidy cannot check them" >&2
    status=1
fi

# Delayed parsing skips the templates that a file does not use, which are most of Boost, CGAL and Eigen.
printf '%s\0' "${units[@]}" | xargs -0 -n 1 -P "${JOBS:-$(nproc)}" clang-tidy-14 --quiet -p "$build/once" \
    --header-filter="^$PWD/(include|src|tests|bench|examples|python)/" --checks=-bugprone-suspicious-include \
    --extra-arg=-fdelayed-template-parsing --extra-arg=-fno-caret-diagnostics || status=1
exit "$status"
