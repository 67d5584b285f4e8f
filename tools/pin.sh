#!/usr/bin/env bash
# Rewrites the pinned requirements from pyproject.toml, for every platform. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."
compile=(uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate --group build)
"${compile[@]}" --all-extras --group dev -o requirements/test.txt
"${compile[@]}" --constraint requirements/test.txt -o requirements/run.txt
for extra in discord postgresql telegram; do
  added=$("${compile[@]}" --constraint requirements/test.txt --extra "$extra" | grep -vxFf requirements/run.txt)
  printf '%s\n' "-r run.txt" "$added" > "requirements/$extra.txt"
done
