"""What the builds carry, which way imports run, and where the lock installs with no compiler."""

import ast
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

from support.notebooks import HOMEWORK, LESSONS, NOTEBOOKS, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
LOCK = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
GLIBC = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 29))]
# The systems that docs/install.md names: sys.platform, the processor, and the wheels that fit.
SYSTEMS = {
    "Linux x86-64": ("linux", "x86_64", [f"{glibc}_x86_64" for glibc in GLIBC]),
    "Linux Arm": ("linux", "aarch64", [f"{glibc}_aarch64" for glibc in GLIBC]),
    "macOS Intel": ("darwin", "x86_64", list(tags.mac_platforms((13, 0), "x86_64"))),
    "macOS Arm": ("darwin", "arm64", list(tags.mac_platforms((13, 0), "arm64"))),
    "Windows x86-64": ("win32", "AMD64", ["win_amd64"]),
    "Windows Arm": ("win32", "ARM64", ["win_arm64"]),
}
LITTER = [
    "notebooks/.ipynb_checkpoints/00_start_here-checkpoint.ipynb",
    "data/__pycache__/private.eml",
    "my-course/inbox.mbox",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pytest.importorskip("hatchling", reason="needs the group `oracles`")
    clone = tmp_path_factory.mktemp("clone")
    for name in ("course", "helpers", "data", "notebooks", "docs"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    for name in LITTER:
        (clone / name).parent.mkdir(exist_ok=True)
        (clone / name).touch()
    subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=clone, check=True)
    (wheel,), (sdist,) = clone.glob("dist/*.whl"), clone.glob("dist/*.tar.gz")
    with zipfile.ZipFile(wheel) as zipped, tarfile.open(sdist) as tarred:
        return {"wheel": zipped.namelist(), "sdist": tarred.getnames()}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "sdist"])
def test_a_build_has_the_course_and_no_solutions_or_litter(built, kind):
    inside = {name.split("/", 1)[1] for name in built[kind]}
    templates = [path for path in HOMEWORK if path.parent.name != "solutions"]
    templates.append(NOTEBOOKS / "project.ipynb")
    tables = [path for path in ROOT.glob("data/*.*") if path.suffix != ".py"]
    wanted = [*LESSONS, *templates, *tables, *ROOT.glob("notebooks/exercises/*.py")]
    wanted += [NOTEBOOKS / "zh" / path.relative_to(NOTEBOOKS) for path in LESSONS + templates]
    wanted += [ROOT / "docs/zh/glossary.md", *NOTEBOOKS.glob("translations/zh/[em]*/*.po")]
    assert "data/GPL-2.0.txt" in inside
    assert (
        len([name for name in built[kind] if re.search(r"plots/fonts/.*(otf|OFL.txt)$", name)]) >= 3
    )
    assert any(
        name.endswith("course/studying/jupyter/jupyter_server_config.json") for name in built[kind]
    )
    assert {path.relative_to(ROOT).as_posix() for path in wanted} <= inside
    assert not [name for name in inside if "solutions" in name or name in LITTER]


def test_the_conda_environment_lists_the_same_libraries():
    listed = re.findall(r"- (\S+>=\S+)", (ROOT / "environment.yml").read_text(encoding="utf-8"))
    needed = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]
    needed = [line for line in needed if ";" not in line]  # conda builds everything itself
    python = "python" + PROJECT["project"]["requires-python"]
    assert {name.replace("-base", "") for name in listed} == {python, *needed}


def imported(path, *, at_once=False):
    tree = ast.parse(path.read_bytes())
    for node in tree.body if at_once else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    drawing = r"helpers\.plots|matplotlib|ipywidgets"
    forbidden = {"homework": "course", "plots": r"course|helpers\.homework"}
    forbidden["quiz"] = forbidden["plots"]  # it draws too
    for path in (ROOT / "helpers").rglob("*.py"):
        layer = path.relative_to(ROOT / "helpers").parts[0]
        banned = forbidden.get(layer, rf"course|helpers\.homework|IPython|{drawing}")
        assert not [name for name in imported(path) if re.match(rf"({banned})\b", name)], path
        if layer == "homework":  # the grader would load them for every submission
            assert not [n for n in imported(path, at_once=True) if re.match(drawing, n)], path


def test_nothing_private_is_imported_from_scikit_learn():
    for folder in ("course", "helpers", "notebooks/exercises"):
        for path in (ROOT / folder).rglob("*.py"):
            assert not [name for name in imported(path) if re.match(r"sklearn.*\._", name)], path


def locked_for_a_student(markers):
    """Return the packages that `uv run` installs where the environment `markers` hold."""
    found, waiting = [], [{"name": "judging-models"}]
    for wanted in waiting:
        if "marker" in wanted and not Marker(wanted["marker"]).evaluate(markers):
            continue
        (package,) = (
            package
            for package in LOCK["package"]
            if package["name"] == wanted["name"]
            and wanted.get("version") in (None, package["version"])
        )
        needs = package.get("dependencies", []) + package.get("dev-dependencies", {}).get("dev", [])
        for extra in wanted.get("extra", []):
            needs += package["optional-dependencies"][extra]
        waiting += [need for need in needs if need not in waiting]
        found.append(package)
    return found[1:]


@pytest.mark.parametrize(
    ("system", "minor"),
    [(name, minor) for name in SYSTEMS for minor in range(12 if name == "Windows Arm" else 11, 15)],
)
def test_a_students_install_needs_no_compiler(system, minor):
    platform, machine, wheel_tags = SYSTEMS[system]
    markers = {
        "sys_platform": platform,
        "platform_machine": machine,
        "platform_system": system.split()[0].replace("macOS", "Darwin"),
        "os_name": "nt" if platform == "win32" else "posix",
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.9",
    }
    usable = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], wheel_tags),
        *tags.compatible_tags((3, minor), f"cp3{minor}", wheel_tags),
    }

    def has_wheel(package):
        names = (wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
        return any(parse_wheel_filename(name)[3] & usable for name in names)

    packages = locked_for_a_student(markers)
    assert {"jupyterlab", "nbconvert", "nbval"} <= {package["name"] for package in packages}
    assert {package["name"] for package in packages if not has_wheel(package)} == set()
