#!/usr/bin/env bash
# Installs the peers, builds the benchmark, runs it and prints Markdown tables of ratios.
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/bench.sh [--runs N] [--save DIR] [FILTER]

FILTER is a regular expression over ROW:CONTESTANT, such as '^mask', 'tree/build' or 'mask/box:boxen'.
The groups of rows: single mask bounds methods tree churn stall edited frame cliff scale lattice mesh awkward
points scene pairs clashes contacts ties voxelize double threads memory wrong leaks

--runs N     pool the rounds of N runs, which evens out a busy machine
--save DIR   also write the tables to DIR/benchmark.md and a chart to DIR/benchmark.svg

BOXEN_BENCH_BUILD names the build folder, by default build/bench.
BOXEN_SIMD_TARGET=AVX2 holds both boxen and Embree to AVX2.
END
}

filter=. runs=1 save=()
while (($#)); do
    case $1 in
        -h | --help) usage && exit ;;
        --runs) runs=${2-} && shift ;;
        --save) save=(--save "${2:?--save needs a folder}") && shift ;;
        -*) usage >&2 && exit 2 ;;
        *) filter=$1 ;;
    esac
    shift
done
[[ $runs =~ ^[1-9][0-9]*$ ]] || { echo "--runs needs a whole number above 0" >&2 && exit 2; }

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BOXEN_BENCH_BUILD:-$root/build/bench}
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
coal_prefix=$(cd "$root" && source scripts/python-env.sh && use_venv venv coal >&2 && python -m cmeel cmake)

# Standard output is kept for the tables.
{
    require_packages "${library_packages[@]}" python3 pkgconf libbenchmark-dev libgmp-dev libmpfr-dev \
        libassimp-dev glmark2-data assimp-testmodels \
        libboost-dev libbullet-dev libcgal-dev libcglm-dev libeigen3-dev libembree-dev libfcl-dev libimath-dev
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DBOXEN_BUILD_BENCHMARKS=ON -DBOXEN_BUILD_TESTS=OFF -DBOXEN_BUILD_EXAMPLES=OFF -DCOAL_PREFIX="$coal_prefix"
    cmake --build "$build" --target boxen_bench
} >&2

rm -f "$build"/results-*.json
status=0
cpu=$(LC_ALL=C lscpu | sed -n 's/^Model name: *//p' | tr -d ,= | sed -n 1p)
for ((run = 1; run <= runs; ++run)); do
    "$build/bench/boxen_bench" --benchmark_filter="$filter" --benchmark_out="$build/results-$run.json" \
        --benchmark_context="cpu=$cpu" |
        while IFS=: read -r row rest; do
            [[ -z $rest || $row == "${shown-}" ]] || echo "Measuring $row" >&2
            shown=$row
        done || status=$?
    # A run whose answers disagree fails, but still has tables to show.
    ((status == 0 || status == 3)) || exit "$status"
done

python3 "$root/bench/report.py" "$build"/results-*.json "${save[@]}"
exit "$status"
