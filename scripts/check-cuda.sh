#!/usr/bin/env bash
# Checks boxen in .cu files: the core's queries compile in kernels, where -fmad can change nothing, and host code agrees
# with the oracle. Nothing runs on a GPU. Needs nvcc on the PATH.
#
# Usage: scripts/check-cuda.sh [--quick]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "FAILED  $1" >&2
    exit 1
}

command -v nvcc >/dev/null || fail "nvcc is not on the PATH"
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages g++ libgmp-dev python3

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
nvcc=(nvcc -x cu -std=c++20 -Iinclude -Itests --expt-relaxed-constexpr -Werror all-warnings
    -Xcompiler '-Wall,-Wextra,-Werror')

# Usage: check_kernels TYPE [FLAG...]
check_kernels() {
    local ptx=$work/$1.ptx fused
    "${nvcc[@]}" -DBOXEN_KERNEL_TYPE="$1" "${@:2}" -fmad=true -lineinfo -ptx tests/flags/kernels.cu -o "$ptx"
    fused=$(python3 tests/flags/fused_lines.py "$ptx")
    [[ -z $fused ]] || fail "in $1, -fmad decides how these lines round: $fused"
    nvcc -cubin "$ptx" -o "$work/kernels.cubin"
    echo "ok      $(grep -c '\.entry ' "$ptx") kernels in $1 compile, and none can fuse"
}

# The check itself must see a product and a sum that are not kept apart.
echo '__global__ void k(float* x) { x[0] = x[1] * x[2] + x[3]; }' >"$work/fused.cu"
nvcc -lineinfo -ptx "$work/fused.cu" -o "$work/fused.ptx"
[[ -n $(python3 tests/flags/fused_lines.py "$work/fused.ptx") ]] || fail "fused_lines.py finds nothing in x * y + z"

if [[ ${1-} == --quick ]]; then
    check_kernels float -DBOXEN_FEW_KERNELS
    exit
fi
check_kernels float
check_kernels double

# Host code needs no flag.
nvcc -x cu -std=c++20 -Iinclude -Werror all-warnings -c tests/release/1.0/meshes.cpp -o "$work/host.o"
for source in tests/release/1.0/{containers,meshes}.cpp; do "${nvcc[@]}" -c "$source" -o "$work/host.o"; done
"${nvcc[@]}" -c tests/core/comparison/answers.cpp -o "$work/answers.o"
for source in tests/support/*.cpp tests/core/comparison/judge.cpp tests/flags/compare_all.cpp; do
    g++ -std=c++20 -Iinclude -Itests -ffp-contract=off -c "$source" -o "$work/driver_$(basename "$source").o"
done
nvcc "$work"/answers.o "$work"/driver_*.o -lgmp -o "$work/compare"
"$work/compare" all 50
echo "ok      host code builds with no warning, and agrees with the oracle"
