#!/usr/bin/env bash
# Builds the demo and draws a mesh three ways into build/demo.png.
set -euo pipefail

fail() {
    echo "demo: $1" >&2
    exit 1
}

if (($# > 1)) || [[ ${1-} == -h || ${1-} == --help ]]; then
    echo "Usage: scripts/demo.sh [MESH]    (OBJ, STL, PLY, glTF and more; the Stanford bunny by default)"
    exit $(($# > 1 ? 2 : 0))
fi
if (($#)); then
    [[ -e $1 ]] || fail "cannot read $1: no such file"
    [[ -f $1 && -r $1 ]] || fail "cannot read $1: not a readable file"
    [[ -s $1 ]] || fail "cannot read $1: the file is empty"
fi

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/demo
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

require_packages "${library_packages[@]}" pkgconf libassimp-dev libstb-dev
if (($# == 0)); then
    bunny=/usr/share/glmark2/models/bunny.obj
    [[ -r $bunny ]] || require_packages glmark2-data || true
    if [[ -r $bunny ]]; then set -- "$bunny"; fi
fi

cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DBOXEN_BUILD_EXAMPLES=ON -DBOXEN_BUILD_TESTS=OFF -DBOXEN_BUILD_BENCHMARKS=OFF >/dev/null
cmake --build "$build" --target boxen_demo
"$build/examples/boxen_demo" "$root/build/demo.png" "$@"
