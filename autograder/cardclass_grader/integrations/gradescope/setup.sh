#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail

# Gradescope may run this file where the zip was unpacked, or a copy in the folder above.
source_dir="$(cd "$(dirname "$0")" && pwd)"
[ -d "$source_dir/kit" ] || source_dir="$source_dir/source"
[ -d "$source_dir/kit" ] || source_dir=/autograder/source
venv="$source_dir/venv"

# Students' code may need any Python up to the newest. Ubuntu has those in the deadsnakes archive.
export DEBIAN_FRONTEND=noninteractive
apt-get update || true
if grep -qsx ID=ubuntu /etc/os-release; then
    apt-get install -y software-properties-common &&
        add-apt-repository -y ppa:deadsnakes/ppa || true
fi

# Succeeds only if this Python is a finished release, takes the libraries, and marks a file.
set_up() {
    if apt-cache show "$1-venv" >/dev/null 2>&1; then
        apt-get install -y "$1-venv" || true
    fi
    command -v "$1" >/dev/null &&
        "$1" -c 'import sys; v = sys.version_info; sys.exit(v < (3, 11) or v[3] != "final")' &&
        "$1" -m venv --clear "$venv" &&
        "$venv/bin/python" -m pip install --disable-pip-version-check --prefer-binary \
            -r "$source_dir/requirements.txt" &&
        PYTHONPATH="$source_dir/kit" "$venv/bin/python" -P \
            -m cardclass_grader.integrations.gradescope.results "$source_dir"
}

for python in python3.{20..11} python3; do
    if set_up "$python"; then
        exit 0
    fi
done
echo "No Python from 3.11 on could mark a file here. Choose Ubuntu 22.04 or later as the base image." >&2
exit 1
