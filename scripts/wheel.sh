#!/usr/bin/env bash
# Builds a wheel from the source distribution, bundles Highway into it, and tests it in a clean virtual
# environment. The wheel is left in wheelhouse/. It runs on Linux with this system's glibc or a newer one.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/python-env.sh
source scripts/python-env.sh

work=$python_build/wheel
require_packages "${library_packages[@]}"
use_venv venv build auditwheel patchelf
rm -rf "$work"
python -m build --outdir "$work/plain" .
auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl

wheel=("$work"/repaired/*.whl)
require_packages assimp-testmodels assimp-utils chromium
use_venv wheel/venv "${wheel[0]}[cli]" "${test_packages[@]}"
python - <<'END'
import re
import sys
from pathlib import Path

import boxen

boxen.BoxTree([[0, 0, 0, 1, 1, 1]] * 100).pairs(threads=2)
loaded = set(re.findall(r"/\S*/libhwy\S*", Path("/proc/self/maps").read_text()))
print("Loaded:", *sorted(loaded), sep="\n  ")
if outside := [path for path in loaded if not path.startswith(str(Path(sys.prefix).resolve()))]:
    sys.exit(f"The wheel uses the system's {', '.join(outside)}")
END
python -m pytest -q

mkdir -p wheelhouse
cp "${wheel[0]}" wheelhouse/
echo "wheelhouse/${wheel[0]##*/}"
