# shellcheck shell=bash
# Sourced by the Python scripts, from the project's root. PYTHON names the interpreter, by default python3, and
# PYTHON_BUILD the folder to build in.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

python_build=${PYTHON_BUILD:-$PWD/build/python}
# Besides pytest, these are oracles and what the examples use.
# shellcheck disable=SC2034
test_packages=(pytest bcf-client cascadio distributed example-robot-data ifcopenshell laspy lazrs manifold3d pin scipy trimesh)
export PIP_DISABLE_PIP_VERSION_CHECK=1

# use_venv NAME PACKAGE...: activates the virtual environment of that name, with the packages at their pinned versions.
use_venv() {
    local venv=$python_build/$1
    require_packages python3-dev python3-venv
    [[ -x $venv/bin/python && -x $venv/bin/pip ]] || "${PYTHON:-python3}" -m venv --clear "$venv"
    # shellcheck disable=SC1091
    source "$venv/bin/activate"
    pip install --quiet --constraint python/requirements-dev.txt "${@:2}"
}

# install_boxen: installs the package into the active environment, and sets `extension_build` to its build folder.
# If BOXEN_PREFIX names an installed boxen, only the bindings are compiled.
install_boxen() {
    local settings=()
    extension_build=$python_build/with-library
    if [[ -n ${BOXEN_PREFIX-} ]]; then
        extension_build=$python_build/extension
        settings=(-Ccmake.source-dir=python "-Ccmake.define.boxen_ROOT=$BOXEN_PREFIX" -Ccmake.args=-Uboxen_DIR)
    fi
    require_packages "${library_packages[@]}"
    # The pip of Debian 12 and Ubuntu 22.04 has no -C.
    pip install --quiet --constraint python/requirements-dev.txt 'pip>=23.1' nanobind scikit-build-core
    pip install --quiet --constraint python/requirements-dev.txt --no-build-isolation "${settings[@]}" \
        "-Cbuild-dir=$extension_build" -Ccmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON \
        "-Ccmake.define.BOXEN_WERROR=${BOXEN_WERROR:-OFF}" '.[cli]'
}
