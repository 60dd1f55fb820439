#!/bin/sh
set -eu
cd "$(dirname "$0")/.."
git ls-files '*.cpp' '*.hpp' '*.h' '*.c' | xargs clang-format-19 --dry-run --Werror
git ls-files '*.sh' .ci/run | xargs shellcheck
git ls-files '*.py' | xargs flake8 --max-line-length 140 --extend-ignore E203,W503
mypy --strict --cache-dir build/mypy scripts/*.py scripts/shrink/*.py bindings/generate/*.py tests/csharp/*.py
npx prettier --log-level warn --check '**/*.{ts,mts,js,mjs,json,css,html}'
npx eslint .
npx tsc --noEmit -p bindings/js
npx tsc --noEmit -p playground
