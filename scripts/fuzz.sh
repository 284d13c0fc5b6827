#!/usr/bin/env bash
# Feeds raw bit patterns to every scalar test, BoxArray, BoxTree, Mesh, Convex, Bodies, Grid and Scene, under
# AddressSanitizer and UndefinedBehaviorSanitizer, and compares the answers with the oracle.
#
# Usage: scripts/fuzz.sh [SECONDS]    (600 by default)
#
# The corpus stays in the build folder (BOXEN_FUZZ_BUILD, by default build/fuzz), so a later run goes on from it. An
# input that fails is printed and saved there as crash-*; pass that file to tests/fuzz/boxen_fuzzer to run it again.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
if (($# > 1)) || [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: scripts/fuzz.sh [SECONDS]" >&2
    exit 2
fi

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages "${library_packages[@]}" clang-19 libclang-rt-19-dev libgmp-dev libgtest-dev libglm-dev

build=${BOXEN_FUZZ_BUILD:-build/fuzz}
instrument='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
# Tracing sees no comparison of floats, and would take most of the time in the loops of exact arithmetic.
instrument+=' -fno-sanitize-coverage=trace-cmp'
cmake -S . -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only $instrument" \
    -DBOXEN_BUILD_TESTS=ON -DBOXEN_BUILD_FUZZER=ON
cmake --build "$build" --target boxen_fuzzer

mkdir -p "$build/corpus"
# The oracle allocates for every number, so recording where each allocation was made would take most of the time.
export ASAN_OPTIONS=${ASAN_OPTIONS:-malloc_context_size=0:quarantine_size_mb=8}
"$build/tests/fuzz/boxen_fuzzer" "$build/corpus" -artifact_prefix="$build/" -max_total_time="$seconds" -max_len=2200 \
    -entropic=0 -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1
