#!/usr/bin/env bash
# Usage: check-layers.sh ROOT
# Fails if a file includes one of a layer that is not its own or below it, or lies in no layer.
set -euo pipefail
cd "$1"

# Folders of one level know nothing of each other. The public headers are `boxen`, and their core is level 0.
declare -A level=([core]=0 [boxen]=1 [base]=2 [simd]=3 [filters]=4 [bvh]=5 [walks]=6 [boxes]=7 [mesh]=7 [voxels]=8 [scene]=8)
# What these may not include although it is below them, since they know nothing of geometry.
geometry='^boxen/(core|containers|box|mesh|grid|voxels|bounds)'

layer_of() {
    case $1 in
        boxen/detail/long_calls.hpp) layer=boxen ;;
        boxen/core* | boxen/detail/*) layer=core ;;
        *) layer=${1%%/*} ;;
    esac
}

status=0
complain() {
    echo "$1"
    status=1
}

while read -r file; do
    layer_of "${file#*/}"
    own=$layer
    [[ -v level[$own] ]] || { complain "$file lies in no layer" && continue; }
    while read -r included; do
        layer_of "$included"
        if [[ ! -v level[$layer] ]]; then
            complain "$file includes $included without its layer's folder"
        elif [[ $layer != "$own" ]] && ((level[$layer] >= level[$own])); then
            complain "$file includes $included, which is not below it"
        elif [[ $own =~ ^(base|simd)$ && $included =~ $geometry ]]; then
            complain "$file includes $included, which is geometry"
        fi
    done < <(sed -nE 's/^#include ("([^"]*)"|<(boxen\/[^>]*)>).*/\2\3/p' "$file")
done < <(find include src -name '*.[ch]pp')
exit "$status"
