#!/usr/bin/env bash
# Builds the Python package in a virtual environment of its own, and runs its tests. Arguments go to pytest.
# With BOXEN_PREFIX set to an installed boxen, the library is not built again.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/python-env.sh
source scripts/python-env.sh

require_packages assimp-testmodels assimp-utils chromium
use_venv venv "${test_packages[@]}"
install_boxen
python -m pytest -q "$@"
