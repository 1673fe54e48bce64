#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image. The image's own Python is too old.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
umask 022

if ! command -v uv >/dev/null; then
  if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -y -q python3-pip
  fi
  python3 -m pip install --quiet --target "$root/uv" uv
  PATH=$root/uv/bin:$PATH
fi
# Not under /root: students' code runs as another user, who must be able to start this Python.
export UV_PYTHON_INSTALL_DIR=$root/python
uv venv --quiet --no-project --python "$(cat "$root/source/python-version")" "$root/env"
uv pip install --quiet --link-mode copy --python "$root/env" -r "$root/source/requirements.txt"
