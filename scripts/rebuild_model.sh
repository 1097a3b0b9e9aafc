#!/usr/bin/env bash
# Rebuilds both shipped models from the public data. See docs/training.md. Repeat it to resume.
set -euo pipefail
if (($# != 3)); then
  echo "usage: [WORKERS=N] [RECIPES=FOLDER] [MODELS=FOLDER] $0 DATA WORDNET WORK" >&2
  exit 2
fi
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=$1 wordnet=$2 work=$3
models=${MODELS:-$root/coref_transforms/models}

# Each model is made beside a copy of the recipes, where a recipe that names it looks first.
mkdir -p "$work/recipes" "$models"
cp "${RECIPES:-$root/recipes}"/*.toml "$work/recipes"
[[ -f "$work/lexicons/capitals.tsv.gz" ]] ||
  python "$root/scripts/build_lexicons.py" "$data/lexicons" "$wordnet" -o "$work/lexicons"

build() {
  local recipe="$work/recipes/$1.toml" model="$work/recipes/$2"
  [[ ! -f "$model/model.json" ]] || return 0
  mkdir -p "$model"
  cp -R "$work/lexicons" "$model"
  python -m pipelines train-encoder "$recipe" --data "$data" --work "$work/encoders" \
    --workers "${WORKERS:-1}" -o "$model"
  python "$root/scripts/fit_bundled_weights.py" "$recipe" --data "$data" --work "$work/analyses" \
    -o "$model"
}
build accurate accurate
build fast english

rm -rf "$models/accurate" "$models/english"
cp -R "$work/recipes/accurate" "$work/recipes/english" "$models"
# The package makes this file at first use, from the base encoder.
rm "$models/accurate/encoder/matrices.bin"
