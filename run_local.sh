#!/usr/bin/env bash
# Makes .venv if it is missing. Then runs the example, or corefbeam with the arguments given.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
"$root/scripts/make_venv.sh"
corefbeam="$root/.venv/bin/corefbeam"

if (($#)); then
  exec "$corefbeam" "$@"
fi
output="$root/output/example"
"$corefbeam" annotate "$root/examples/documents" -o "$output" --resolved-text --overwrite
echo
"$corefbeam" show "$output"
