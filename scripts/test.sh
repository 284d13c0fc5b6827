#!/usr/bin/env bash
# Installs what the tests need, builds them and runs them all: C++, examples, the manual's code and Python.
#
# Usage: scripts/test.sh [CMAKE_ARGUMENTS...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages "${library_packages[@]}" git pkgconf libassimp-dev libglm-dev libgmp-dev libgtest-dev libstb-dev

jobs=${JOBS:-$(nproc)}
# Position-independent, so that the Python extension can link this build and need not make its own.
cmake --preset test -DCMAKE_POSITION_INDEPENDENT_CODE=ON "$@"
cmake --build --preset test --parallel "$jobs"
ctest --preset test --parallel "$jobs" --no-tests=error

cmake --install build/test --prefix "$PWD/build/test/prefix" >/dev/null
BOXEN_PREFIX=$PWD/build/test/prefix scripts/test-python.sh
