"""Build the site in build/site from the stored notebooks and the docs. Warnings are errors.

uv run --group site python docs/build_site.py
"""

import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lesson_files

from helpers.language import LANGUAGES, ORIGINAL, TRANSLATIONS

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
SITE = BUILD / "site"
MADE_FROM = ("*.md", "docs/**/*", "notebooks/**/*", *lesson_files.SHARED)
MATHJAX_VERSION = "4.1.3"
#: Each npm package, and how the names of the files that the site needs from it begin.
MATHJAX_FILES = {
    "mathjax": ("LICENSE", "startup.js", "core.js", "input/", "output/svg", "a11y/assistive"),
    "@mathjax/mathjax-tex-font": ("svg.js",),
}


def fetch_mathjax(folder: Path) -> None:
    """Copy MathJax from its npm packages, so that readers' browsers need no CDN."""
    if (stamp := folder / f".{MATHJAX_VERSION}").exists():
        return
    npm = shutil.which("npm") or sys.exit("Building the site needs npm, to fetch MathJax.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, wanted in MATHJAX_FILES.items():
        command = [npm, "pack", "--silent", f"{name}@{MATHJAX_VERSION}"]
        archive = subprocess.check_output(command, cwd=BUILD, encoding="utf-8").strip()
        with tarfile.open(BUILD / archive) as package:
            for member in package:
                if (file := member.name.removeprefix("package/")).startswith(wanted):
                    package.extract(member.replace(name=file), folder / "mathjax", filter="data")
    stamp.touch()


def build_edition(code: str) -> int:
    """Build one language's pages, and return the exit status."""
    folder = SITE if code == ORIGINAL else SITE / code
    shutil.copytree(
        lesson_files.FOLDER / code,
        folder / lesson_files.ADDRESS,
        ignore=shutil.ignore_patterns(".*"),
        dirs_exist_ok=True,
    )
    options = ["--fresh-env", "--quiet", "--fail-on-warning", "--conf-dir", ROOT / "docs"]
    options += ["--define", f"language={LANGUAGES[code].locale}"]
    options += ["--doctree-dir", BUILD / "doctrees" / code]
    # A process each: Sphinx keeps its language and its extensions' nodes in global variables.
    command = [sys.executable, "-m", "sphinx", *options, ROOT, folder]
    return subprocess.run(list(map(str, command)), check=False).returncode


def build() -> None:
    """Bring the site up to date. The tests call this too, and so find it built."""
    if (stamp := SITE / f".{lesson_files.fingerprint_of(MADE_FROM)}").exists():
        return
    shutil.rmtree(SITE, ignore_errors=True)
    fetch_mathjax(BUILD / "mathjax")
    lesson_files.write_lessons(
        path.name[:2] for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))
    )
    with ThreadPoolExecutor() as pool:
        if any(list(pool.map(build_edition, LANGUAGES))):
            sys.exit("The site was not built: Sphinx reported the faults above.")
    shutil.rmtree(SITE / "jupyter_execute")  # the translations' working copies of their notebooks
    shutil.copy(SITE / "README.html", SITE / "index.html")
    for code in TRANSLATIONS:
        shutil.copy(SITE / code / f"README.{code}.html", SITE / code / "index.html")
    stamp.touch()


if __name__ == "__main__":
    build()
    # Opened as a file, the search page may not fetch other pages for its excerpts.
    print(f'To read it: python -m http.server --bind 127.0.0.1 --directory "{SITE}"')
