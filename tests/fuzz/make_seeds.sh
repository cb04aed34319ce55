#!/usr/bin/env bash
# Makes the fuzzers' first inputs from the conformance cases and the releases' files,
# in FOLDER/bundle, FOLDER/yaml, FOLDER/formula and FOLDER/save.
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "usage: $0 PREFABC FOLDER" >&2
  exit 2
fi
prefabc=$1
seeds=$2
cases=$(dirname "$0")/../conformance/cases

mkdir -p "$seeds/bundle" "$seeds/yaml" "$seeds/formula" "$seeds/save"
cp "$cases"/valid/*.yaml "$cases"/invalid/*.yaml "$seeds/yaml"
sed -n 's/^ *[a-z]*: \([^{[]*\)$/\1/p' "$cases"/valid/template_*.yaml | split -l 1 - "$seeds/formula/"
cp "$cases"/valid/*.csv "$seeds/formula"
for source in "$cases"/valid/*.yaml; do
  seed=$seeds/bundle/$(basename "$source" .yaml)
  "$prefabc" compile "$cases/schema.yaml" "$source" --level 0 -o "$seed.flat"
  "$prefabc" compile "$cases/schema.yaml" "$source" --level 0 --no-flatten -o "$seed.calls"
done
# shellcheck disable=SC2016 # The dollar is YAML's.
printf 'constants: {a: 1}\nprefabs: {A: {}, B: {extends: A, if: $a == 1}}\n' >"$seeds/yaml/base.yaml"
printf 'patches: {constants: {a: base + 1}, prefabs: {A: {children: {c: {}}}}}\n' >"$seeds/yaml/mod.yaml"
"$prefabc" compile "$seeds/yaml/base.yaml" --level 0 --keep-sources -o "$seeds/bundle/base"
"$prefabc" compile "$seeds/yaml/mod.yaml" --level 0 --keep-sources --base "$seeds/bundle/base" -o "$seeds/bundle/mod"
# The releases' files share some names.
cp --backup=numbered "$(dirname "$0")"/../compat/v*/*.pfb "$seeds/bundle"
cp "$(dirname "$0")"/../{save,compat/v*}/*.sav "$seeds/save"
