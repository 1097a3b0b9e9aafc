#!/usr/bin/env bash
# Runs ruff, mypy and the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
scripts/make_venv.sh test,s3,dask
.venv/bin/ruff check .
.venv/bin/ruff format --check --quiet .
.venv/bin/mypy
.venv/bin/pytest --quiet -ra --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
