#!/usr/bin/env bash
# Usage: check-symbols.sh NM LIBRARY [CALLER...]
# The linker keeps one copy of an inline function, which may be the one that a caller built with -ffast-math. So this
# fails if the library and a caller's object file both define a function of namespace boxen, or if the library exports
# one of the standard library's floating-point helpers at all.
set -euo pipefail
export LC_ALL=C

nm=$1 library=$2
shift 2

functions() {
    "$nm" --defined-only --extern-only "$@" | awk '$2 == "W" || $2 == "T" { print $3 }' | sort -u
}

in_boxen='^_ZZ?NK?5boxen'
real='(float|double)'
helper="std::(numeric_limits<$real>|(less|greater|equal_to)<$real>|(min|max|clamp|minmax)<$real|[a-z0-9_]+\\($real)"

ours=$(functions "$library" | grep -E "$in_boxen")
# Lists, Samples and Slide are aggregates with vectors. Their implicit members cannot be tagged, and compute nothing.
theirs=
(($# == 0)) || theirs=$(functions "$@" | grep -E "$in_boxen" | grep -Ev '^_ZN5boxen(5Lists|7Samples|5Slide)I.*E[CD][12]Ev$')
offenders=$(
    comm -12 <(echo "$ours") <(echo "$theirs") | c++filt
    functions "$library" | c++filt | grep -E "^([a-z &]+ )?$helper" || true
)
if [[ -n $offenders ]]; then
    printf 'A caller could replace these functions of the library:\n%s\n' "$offenders"
    exit 1
fi
