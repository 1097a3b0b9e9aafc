#!/usr/bin/env bash
# Installs the project in .venv, with `documents` and the extras in $1, unless it is there already.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"
extras=${1:-}
# The mark is made last, so an interrupted installation is repeated.
mark="$venv/installed-${extras:-plain}"
if [[ "$mark" -nt "$root/setup.py" ]]; then
  exit 0
fi
echo "Installing corefbeam in $venv. This happens once, and takes a few minutes." >&2
[[ -x "$venv/bin/pip" ]] || "${PYTHON:-python3}" -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "${root}[documents${extras:+,$extras}]" >&2
touch "$mark" "$venv/installed-plain"
