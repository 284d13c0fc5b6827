#!/usr/bin/env bash
# Checks that the header-only core is exact under its callers' compilers and flags.
#
# Usage: scripts/check-flags.sh [--quick]
#
# The oracle and the driver are built once. For each configuration, the one file that calls the core is compiled with
# warnings as errors, linked with them, and run with flush-to-zero off and on. JOBS sets how many run at once.
set -euo pipefail
cd "$(dirname "$0")/.."

case "$*" in
    "") quick=false ;;
    --quick) quick=true ;;
    *) echo "Usage: scripts/check-flags.sh [--quick]" >&2 && exit 2 ;;
esac

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages g++ clang-14 clang-19 libgmp-dev

jobs=${JOBS:-$(nproc)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
common="-std=c++20 -Iinclude -Itests -Wall -Wextra -Wconversion -Wshadow -Werror"
restricted="-std=c++2b -fno-exceptions -fno-rtti -include tests/flags/windows_macros.hpp"

# Each is the inputs that it must get right (all, or the finite ones), a compiler, and flags.
if $quick; then
    cases=100
    header_compilers=(clang++-14)
    configurations=(
        "all g++ -O0 $restricted"
        "all clang++-14 -O2 -march=native -ffp-contract=fast -funsafe-math-optimizations"
        "finite clang++-19 -O3 -march=native -ffast-math"
    )
else
    cases=1000
    header_compilers=(g++ clang++-14 clang++-19)
    configurations=()
    for compiler in g++ clang++-14 clang++-19; do
        configurations+=(
            "all $compiler -O0"
            "all $compiler -Os $restricted"
            "all $compiler -O3 -march=native -ffp-contract=fast"
            "all $compiler -O3 -march=native -ffp-contract=fast -funsafe-math-optimizations"
            "all $compiler -O2 -fassociative-math -fno-signed-zeros -fno-trapping-math"
            "all $compiler -O2 -freciprocal-math"
            "finite $compiler -O2 -ffinite-math-only"
            "finite $compiler -O0 -ffast-math"
            "finite $compiler -O2 -ffast-math"
            "finite $compiler -O3 -march=native -ffast-math"
        )
    done
    configurations+=("finite clang++-19 -O2 -fno-honor-infinities" "finite clang++-19 -O2 -fno-honor-nans")
    require_packages clang-15
    configurations+=("finite clang++-15 -O2 -ffast-math")
fi

# Builds in which the core cannot be exact. The header must stop each, and name the flag that comes first here.
refused=("-fsingle-precision-constant g++ -fsingle-precision-constant")
if [[ $(uname -m) == x86_64 ]]; then
    refused+=("-mfpmath=387 g++ -mfpmath=387")
    $quick || refused+=("-mfpmath=387 g++ -mfpmath=sse,387" "-mfpmath=387 clang++-15 -mno-sse2 -ffast-math")
fi

# shellcheck disable=SC2086
compile_driver() {
    g++ $common -O1 -ffp-contract=off -c "$1" -o "$work/driver/$(basename "$1").o"
}

# shellcheck disable=SC2086
check_configuration() {
    local inputs compiler flags program="$work/$BASHPID"
    read -r inputs compiler flags <<<"$1"
    if $compiler $common $flags -c tests/core/comparison/answers.cpp -o "$program.o" &&
        g++ "$program.o" "$work"/driver/*.o -lgmp -o "$program" && "$program" "$inputs" "$cases"; then
        echo "ok      $compiler $flags"
    else
        echo "FAILED  $compiler $flags"
        return 1
    fi
}

# shellcheck disable=SC2086
compile_header() {
    echo "#include <$2>" | $1 $common -fsyntax-only -x c++ - "${@:3}"
}

# Calls a function on each further argument, several at once, and fails if any call does.
in_parallel() {
    printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "$jobs" bash -c "$1 \"\$0\""
}

export work common cases
export -f compile_driver check_configuration compile_header

mkdir "$work/driver"
in_parallel compile_driver tests/support/*.cpp tests/core/comparison/judge.cpp tests/flags/compare_all.cpp
in_parallel check_configuration "${configurations[@]}"

for refusal in "${refused[@]}"; do
    read -r flag command <<<"$refusal"
    if compile_header "$command" boxen/core.hpp 2>"$work/message" ||
        ! grep -q -e "boxen cannot.*$flag" "$work/message"; then
        echo "FAILED  $command is not refused by name"
        exit 1
    fi
    echo "ok      $command is refused"
done

# An -inl.hpp is text for another header to include within its namespace.
mapfile -t headers < <(cd include && find boxen -name '*.hpp' ! -name '*-inl.hpp')
for compiler in "${header_compilers[@]}"; do
    in_parallel "compile_header $compiler" "${headers[@]}"
    echo "ok      $compiler compiles each of ${#headers[@]} headers alone"
    TIMEFORMAT="        $compiler takes %U s of CPU time over #include <boxen/core.hpp>"
    time compile_header "$compiler" boxen/core.hpp
done
