name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * 1" # weekly, to catch what a new library release breaks

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        stage: >-
          ${{ fromJSON(contains(fromJSON('["push", "pull_request"]'), github.event_name)
          && '["lint", "site", "wheel", "git", "conda", "colab", "test"]'
          || '["lint", "site", "wheel", "git", "conda_all", "colab", "newest", "figures", "test"]') }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the git stage clones this checkout
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
      - uses: mamba-org/setup-micromamba@v3
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run ${{ matrix.stage }}

  # What a student does: install with no compiler, make a folder, and run the notebooks.
  student:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, windows-11-arm, macos-15, macos-15-intel, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install uv
      - run: uv sync --locked --no-build --no-install-project --python 3.13
      - run: uv run course start --no-lab
      - run: uv run pytest -q
      - run: uv run pytest -q -m slow tests/grading # its limits work differently on each system
