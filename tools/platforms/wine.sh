#!/usr/bin/env bash
# Runs tour.py on Windows Python under Wine, in a virtual environment. Needs wine and micromamba.
#     tools/platforms/wine.sh [FOLDER]
# FOLDER keeps Python and the libraries for the next time.
set -euo pipefail
root="$(cd "$(dirname "$0")/../.." && pwd)"
home="$(realpath -m "${1:-$root/.venv/wine}")"
uv="$root/.venv/bin/uv"
version=3.12
export WINEPREFIX="$home/prefix" WINEDEBUG=-all WINEPATH="Z:$home/python/Library/bin"
trap 'wineserver -k || true' EXIT

# Under Wine, Python cannot start with a file as one of its streams.
piped() { true | wine "$@" 2>&1 | cat; }

if [ ! -d "$home/venv" ]; then
    CONDA_OVERRIDE_WIN=10 micromamba create -q -y -p "$home/python" --platform win-64 \
        -c conda-forge "python=$version"
    # Wine 8 crashes in this module, and Python can do without it.
    rm -f "$home/python/DLLs/_wmi.pyd"
    wine winecfg -v win10
    piped "$home/python/python.exe" -m venv --without-pip "Z:$home/venv"
fi

# Wine 8 cannot load a later rpds-py.
"$uv" pip install -q --python "$root/.venv" --python-version "$version" \
    --python-platform x86_64-pc-windows-msvc --target "$home/venv/Lib/site-packages" \
    --reinstall-package cardclass "$root" rpds-py==0.18.0
cp "$root/tools/platforms/wine_site.py" "$home/venv/Lib/site-packages/sitecustomize.py"
piped "$home/venv/Scripts/python.exe" "Z:$root/tests/platforms/tour.py"
