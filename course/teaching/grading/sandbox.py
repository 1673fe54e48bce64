"""Build the command that starts Python for students' code, inside bubblewrap or without."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.teaching.grading.stage import build_stage
from helpers.paths import INSTALLED_FILES, PACKAGE

_STAGE_INSIDE = "/judging-models"
_NO_GROUP = 65534
_SCRATCH_BYTES = 64 * 2**20
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/alternatives"),
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # the order of a set must not change a grade
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    # One core each, so that the limit on CPU time means the same on every machine.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
}
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_ALLOW = (
    "That is the default since Ubuntu 24.04. To lift it until the next restart, run\n"
    "    sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0\n"
    "Or"
)
_NEEDED_WHEN_TRUSTED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")
# A sandbox dies with the thread that started it, so that is one which lasts as long as we do.
_PARENT = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Sandbox:
    """How to start Python."""

    command: list[str]
    environment: dict[str, str]
    user: str | None = None

    def start(self, code: str, **streams: Any) -> "subprocess.Popen[bytes]":
        """Run `code` in a new Python."""
        identity: dict[str, Any] = {}
        if self.user:
            identity = {"user": self.user, "group": _NO_GROUP, "extra_groups": []}
        options = {"env": self.environment, "start_new_session": True, **identity, **streams}
        return _PARENT.submit(lambda: subprocess.Popen([*self.command, code], **options)).result()


def isolated_sandbox(scratch: Path, private: list[Path]) -> Sandbox:
    """Prepare a sandbox that sees Python, its libraries and nothing in `private`.

    Raises `CourseError`, with the cause, where this machine cannot provide one.
    """
    if sys.platform != "linux":
        raise _unavailable("it needs Linux")
    bubblewrap = shutil.which("bwrap")
    if bubblewrap is None:
        raise _unavailable("bubblewrap is not installed (`sudo apt install bubblewrap`)")
    stage = build_stage(scratch, private)
    python = Path(sys.executable).resolve()
    home = Path(sys.base_prefix).resolve()
    libraries = [
        Path(entry).resolve()
        for entry in sys.path
        if Path(entry).name in ("site-packages", "dist-packages")
    ]
    # Not the whole of a prefix: /usr/src, or a conda installation, may hold anything.
    visible = [*map(Path, _SYSTEM), python, home / "lib", home / sys.platlibdir, *libraries]
    installs = (*libraries, *home.glob("lib/python*/*-packages"))
    other_copies = [path / own.name for path in installs for own in (PACKAGE, INSTALLED_FILES)]
    hidden = [*private, *other_copies, PACKAGE, PACKAGE.parent, scratch, Path.cwd(), Path.home()]
    command = [
        bubblewrap,
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
        "--as-pid-1",  # when Python ends, the kernel ends whatever it started
        *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
        *("--size", str(_SCRATCH_BYTES), "--tmpfs", "/dev/shm"),
        *("--size", str(_SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *_mounts(visible, hidden),
        *("--ro-bind", str(stage), _STAGE_INSIDE, "--remount-ro", "/"),
        # -S skips .pth files, such as the one by which an editable install finds the checkout.
        *(str(python), "-S", "-P", "-c"),
    ]
    environment = {
        **_ENVIRONMENT,
        "PYTHONHOME": str(home),
        "PYTHONPATH": os.pathsep.join([_STAGE_INSIDE, *map(str, libraries)]),
        "PATH": "/usr/bin:/bin",
        "HOME": "/tmp",
        "USER": "student",
    }
    sandbox = Sandbox(command, environment)
    if failure := _try_out(sandbox):
        if _APPARMOR.exists() and _APPARMOR.read_bytes().strip() == b"1":
            raise _unavailable(f"AppArmor forbids bubblewrap its namespaces ({failure})", _ALLOW)
        raise _unavailable(f"it needs bubblewrap 0.8 or later and user namespaces ({failure})")
    return sandbox


def trusting_sandbox(scratch: Path, private: list[Path], user: str | None = None) -> Sandbox:
    """Prepare to run student code as the instructor or another `user`, with limits only."""
    home, stage = scratch / "home", build_stage(scratch, private)
    home.mkdir()
    if user:
        shutil.chown(home, user)
    environment = {
        **{name: os.environ[name] for name in _NEEDED_WHEN_TRUSTED if name in os.environ},
        **_ENVIRONMENT,
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(home)),
        "PYTHONPATH": os.pathsep.join([str(stage), *filter(None, sys.path)]),
    }
    sandbox = Sandbox([sys.executable, "-P", "-c"], environment, user)
    if failure := _try_out(sandbox):
        raise CourseError(f"Python could not be started to run the submissions: {failure}")
    return sandbox


def _mounts(visible: list[Path], hidden: list[Path]) -> list[str]:
    """Bind `visible` read-only, and cover whatever part of `hidden` that would bring along."""
    sources = {path: path.resolve() for path in visible if path.exists()}
    mounts = {path: ["--ro-bind", str(source), str(path)] for path, source in sources.items()}
    read_only = []
    for secret in {path.resolve() for path in hidden if path.exists()} - set(sources.values()):
        for path, source in sources.items():  # /lib and /usr/lib may show the same folder
            if not secret.is_relative_to(source):
                continue
            inside = path / secret.relative_to(source)
            if secret.is_dir():
                mounts[inside] = ["--tmpfs", str(inside)]
                read_only.append(inside)
            else:
                mounts[inside] = ["--ro-bind", os.devnull, str(inside)]
    # Outermost first, so that a venv inside a covered checkout shows through again.
    arguments = [argument for path in sorted(mounts) for argument in mounts[path]]
    return arguments + [argument for path in read_only for argument in ("--remount-ro", str(path))]


def _try_out(sandbox: Sandbox) -> str:
    """Return why Python cannot be started, or an empty string if it can."""
    code = "import course.teaching.grading.inside, numpy"
    trial = sandbox.start(code, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    complaint = trial.communicate()[1].decode(errors="replace")
    if trial.returncode == 0:
        return ""
    return complaint.strip().rpartition("\n")[2] or f"exit status {trial.returncode}"


def _unavailable(cause: str, cure: str = "Grade on Linux with bubblewrap, or") -> CourseError:
    return CourseError(
        f"Student code cannot be isolated on this machine: {cause}. Nothing was graded.\n"
        f"{cure} add --trust to run the submissions without isolation. "
        "They can then read and change your files and use your network."
    )
