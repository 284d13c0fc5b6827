#!/usr/bin/env bash
# Runs ruff on all Python, and mypy on the package.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/python-env.sh
source scripts/python-env.sh

use_venv venv ruff mypy numpy mapbox-earcut pillow tqdm types-tqdm
status=0
ruff check . || status=1
ruff format --check --exclude '*.md' . || status=1
mypy --cache-dir "$python_build/mypy" || status=1
exit "$status"
