"""Where the course's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
#: Where a wheel puts `data`, `notebooks` and `docs`. A clone has them at its top.
INSTALLED_FILES = PACKAGE.with_name("judging_models")
HOME = INSTALLED_FILES if INSTALLED_FILES.is_dir() else PACKAGE.parent


def course_folder(name: str) -> Path:
    """Return the folder `data`, `notebooks` or `docs`."""
    return HOME / name
