#!/bin/sh
# Rewrites constraints.txt from a clean install, with versions only and no URLs.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
.venv/bin/python -m venv "$scratch"
"$scratch/bin/pip" install --quiet --editable ".[dev]"
{
    echo "# Written by \`make constraints\`."
    "$scratch/bin/pip" list --format=freeze --exclude-editable --exclude pip --exclude setuptools
} > constraints.txt
