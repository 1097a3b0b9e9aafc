#!/usr/bin/env bash
# Rebuilds the bundled model from the public data. See docs/training.md. Repeat it to resume.
set -euo pipefail
if (($# != 3)); then
  echo "usage: $0 DATA WORDNET WORK" >&2
  exit 2
fi
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
model="$root/coref_transforms/models/english"
recipe="$root/recipes/fast.toml"
python "$root/scripts/build_lexicons.py" "$1/lexicons" "$2" -o "$model/lexicons"
python -m pipelines train-encoder "$recipe" --data "$1" --work "$3" -o "$model"
python "$root/scripts/fit_bundled_weights.py" "$recipe" --data "$1" --work "$3/analyses" -o "$model"
