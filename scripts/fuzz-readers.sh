#!/usr/bin/env bash
# Feeds damaged files to the command's readers with atheris, starting from the files that the tests write. It fails on a
# traceback, on a read that takes over ten seconds, and on one that takes a gigabyte.
#
# Usage: scripts/fuzz-readers.sh [SECONDS]    (600 by default)
#
# The corpus stays in build/python/readers, so a later run goes on from it. An input that fails is saved there.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/python-env.sh
source scripts/python-env.sh

folder=$python_build/readers
mkdir -p "$folder"
scripts/test-python.sh --basetemp "$folder/samples" \
    python/tests/test_command_{formats,gltf,las,obj,points,polygons,table_forms,tables,units}.py
use_venv venv atheris
python python/tests/fuzz_readers.py "$folder/samples" "$folder/corpus" -artifact_prefix="$folder/" \
    -max_total_time="${1:-600}" -timeout=10 -rss_limit_mb=1024 -verbosity=0 -print_final_stats=1
