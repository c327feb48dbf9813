#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail

# Gradescope may run this file where the zip was unpacked, or a copy in the folder above.
source_dir="$(cd "$(dirname "$0")" && pwd)"
[ -d "$source_dir/kit" ] || source_dir="$source_dir/source"
[ -d "$source_dir/kit" ] || source_dir=/autograder/source

find_python() {
    for python in python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return 0
        fi
    done
    return 1
}

if ! find_python; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    # Ubuntu 22.04's python3 is too old, but it offers 3.11 beside it.
    apt-get install -y python3.11-venv || apt-get install -y python3-venv
fi
if ! find_python; then
    echo "cardclass needs Python 3.11 or newer. Choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi

"$python" -m venv "$source_dir/venv"
"$source_dir/venv/bin/python" -m pip install --disable-pip-version-check -r "$source_dir/requirements.txt"
# Fail now, and not on a student's submission, if the checks do not load.
PYTHONPATH="$source_dir/kit" "$source_dir/venv/bin/python" -P -m cardclass_grader.integrations.gradescope.marking "$source_dir"
