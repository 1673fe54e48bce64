"""Build the site in build/site from the stored notebooks and the docs. Warnings are errors.

uv run --group site python docs/build_site.py
"""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
MATHJAX_VERSION = "3.2.2"
MATHJAX_FILES = {"package/es5/tex-svg-full.js": "tex-svg-full.js", "package/LICENSE": "MathJax.txt"}


def fetch_mathjax(folder: Path) -> None:
    """Copy MathJax from its npm package, so that readers' browsers need no CDN."""
    if all((folder / name).exists() for name in MATHJAX_FILES.values()):
        return
    npm = shutil.which("npm") or sys.exit("Building the site needs npm, to fetch MathJax.")
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([npm, "pack", "--silent", f"mathjax@{MATHJAX_VERSION}"], cwd=BUILD, check=True)
    with tarfile.open(BUILD / f"mathjax-{MATHJAX_VERSION}.tgz") as package:
        for member, name in MATHJAX_FILES.items():
            package.extract(package.getmember(member).replace(name=name), folder, filter="data")


def main() -> int:
    fetch_mathjax(BUILD / "mathjax")
    site = BUILD / "site"
    shutil.rmtree(site, ignore_errors=True)
    options = ["--fail-on-warning", "--fresh-env", "--quiet", "--conf-dir", str(ROOT / "docs")]
    status = build_main([*options, "--doctree-dir", str(BUILD / "doctrees"), str(ROOT), str(site)])
    if status == 0:
        shutil.copy(site / "README.html", site / "index.html")
        print(f"Open {site / 'index.html'}")
    return status


if __name__ == "__main__":
    sys.exit(main())
