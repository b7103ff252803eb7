#!/usr/bin/env bash
# Puts Windows's Python and Node in .tools/windows, with this checkout installed, for Debian's Wine.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$PWD/.tools/windows
packages=$home/python/Lib/site-packages
export WINEPREFIX=$home/prefix WINEDEBUG=-all

if ! command -v wine >/dev/null || ! command -v x86_64-w64-mingw32-gcc >/dev/null; then
    as_root=$( ((EUID == 0)) || echo sudo)
    $as_root apt-get -qq update
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends \
        wine wine64 gcc-mingw-w64-x86-64-win32
fi

# Python 3.12 crashes in `platform` under Wine 8.
[[ -f $home/python/python.exe ]] || micromamba create --yes --quiet --prefix "$home/python" \
    --platform win-64 --override-channels --channel conda-forge python=3.11 nodejs=20
[[ -d $WINEPREFIX ]] || WINEDLLOVERRIDES=mscoree,mshtml= wine winecfg -v win10

# pydantic-core needs this library, which Wine 8 lacks.
[[ -f $home/python/bcryptprimitives.dll ]] ||
    x86_64-w64-mingw32-gcc -shared -xc - -o "$home/python/bcryptprimitives.dll" -ladvapi32 <<'END'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long size) { return SystemFunction036(to, size); }
END

# pip judges markers by this system, so Windows's own packages are named.
if [[ pyproject.toml -nt $home/installed ]]; then
    CARDARENA_COMPILE=0 .venv/bin/pip wheel --quiet --no-deps --wheel-dir "$home/wheel" .
    wheel=("$home"/wheel/*.whl)
    .venv/bin/pip install --quiet --upgrade --no-compile --target "$packages" --constraint constraints.txt \
        --platform win_amd64 --python-version 3.11 --only-binary=:all: "${wheel[0]}[llm]" colorama tzdata
    # The checkout's own code is what runs.
    rm -r "$packages"/cardarena "$packages"/cardarena_services
    printf 'Z:%s\n' "$PWD/src" "$PWD/services" >"$packages/cardarena.pth"
    touch "$home/installed"
fi
