#!/usr/bin/env bash
# Times batch calls against the same calls from C++, and against Open3D, FCPW, libigl, coal, rtree and trimesh,
# on the bunny and on real models, and the command on large files. Prints Markdown tables. An argument is a regular expression that picks
# rows.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/python-env.sh
source scripts/python-env.sh

{
    require_packages assimp-testmodels assimp-utils glmark2-data libusb-1.0-0 libgl1 libegl1
    use_venv venv coal embreex example-robot-data fcpw ifcopenshell libigl manifold3d open3d pin rtree scipy trimesh
    install_boxen
    cmake --build "$extension_build" --target boxen_cpp_calls
} >&2
PYTHONPATH=python/tests python bench/python/bench.py "$extension_build/libboxen_cpp_calls.so" /usr/share/glmark2/models/bunny.obj "$@"
