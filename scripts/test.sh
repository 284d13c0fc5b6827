#!/usr/bin/env bash
# Installs what the tests need, builds them and runs them all: C++, examples, the manual's code and Python.
#
# Usage: scripts/test.sh [CMAKE_ARGUMENTS...]    (BOXEN_WERROR=ON makes warnings errors; JOBS sets how many processes run)
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages "${library_packages[@]}" git pkgconf libassimp-dev libglm-dev libgmp-dev libgtest-dev libstb-dev

jobs=${JOBS:-$(nproc)}
cmake --preset test -DBOXEN_WERROR="${BOXEN_WERROR:-OFF}" "$@"
cmake --build --preset test --parallel "$jobs"
ctest --preset test --parallel "$jobs" --no-tests=error

cmake --install build/test --prefix "$PWD/build/test/prefix" >/dev/null
BOXEN_PREFIX=$PWD/build/test/prefix scripts/test-python.sh
