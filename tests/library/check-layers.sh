#!/usr/bin/env bash
# Usage: check-layers.sh ROOT
# Fails if a file includes one of a layer that is not its own or below it, lies in no layer, or reads a leaf's layout.
set -euo pipefail
cd "$1"

# Folders of one level know nothing of each other. `boxen` is the public classes.
declare -A level=([exact]=0 [core]=1 [boxen]=2 [base]=3 [simd]=4 [bvh]=5 [boxes]=6 [mesh]=7 [convex]=8 [voxels]=8
    [scene]=9)
# All that base and simd may include of the headers, since they know nothing of geometry.
no_geometry='^(base/|simd/|boxen/(exact/|(execution|lists|simd_target|detail/function_ref)\.hpp))'
# Besides src/bvh, these may read a node's links: they build a tree of their own.
tree_owners='^src/(bvh/|mesh/storage/|mesh/solid/boundary)'

layer_of() {
    case $1 in
        boxen/exact/*) layer=exact ;;
        boxen/core*) layer=core ;;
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
        elif [[ $own =~ ^(base|simd)$ && ! $included =~ $no_geometry ]]; then
            complain "$file includes $included, which is geometry"
        fi
    done < <(sed -nE 's/^#include ("([^"]*)"|<(boxen\/[^>]*)>).*/\2\3/p' "$file")
    if [[ ! $file =~ $tree_owners ]] && grep -qE '(\.|->)child\[|(node\.|node->)items|[/%] node_width' "$file"; then
        complain "$file reads the layout of a leaf, which is for Leaf and BvhView"
    fi
done < <(find include src -name '*.[ch]pp')
exit "$status"
