"""Open a results folder, and bring its reports up to date with its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from course.errors import CourseError
from course.files import fingerprint, on_disk, place_aside, write_whole
from course.teaching.results.marks import MARKS
from course.teaching.results.migration import absorb_repeats, is_older_folder, migrate
from course.teaching.results.record import RECORD, Record, read_record
from course.teaching.results.sheet import update_sheet
from course.teaching.results.views import views
from course.teaching.text import tell


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other commands out of `folder`. The system frees the lock when this one ends."""
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise CourseError(f"Another command is at work in {folder}. Wait for it to end.") from None
    with lock:
        yield


def has_results(folder: Path) -> bool:
    """Tell whether `course grade`, of any release, wrote `folder`."""
    return (folder / RECORD).is_file() or is_older_folder(folder)


def open_record(folder: Path) -> Record:
    """Return a folder's record, after making one if an older release wrote the folder."""
    if not (folder / RECORD).is_file():
        migrate(folder).save(folder)
        print(
            f"{RECORD} was made from an older release's reports. They do not show whether the run "
            "was killed: if anybody is missing, grade the download again with --add."
        )
    return read_record(folder)


def bring_up_to_date(folder: Path, record: Record) -> None:
    """Write what follows from the record. The views come last, as they mark a run as finished."""
    absorb_repeats(record)
    update_sheet(folder, record)
    write_views(folder, record)


def write_views(folder: Path, record: Record) -> None:
    """Write the reports that are missing or outdated.

    Somebody may have typed into a report, so one that is not as it was written is set aside.
    """
    before, is_complete = (dict(record.views), record.are_views_current), True
    (folder / MARKS).mkdir(exist_ok=True)
    for name, make in views(record).items():
        path = on_disk(folder, name)
        try:
            found = fingerprint(path.read_bytes()) if path.exists() else None
            if found and record.are_views_current:
                if name.startswith("feedback/") and record.views.get(name, found) != found:
                    tell(f"{name} was edited, but students get the comments in the sheet.")
                continue
            if (wanted := fingerprint(content := make())) != found:
                if found not in (None, record.views.get(name)):
                    tell(f"Your {name} is now {path.rename(place_aside(folder, name))}.")
                write_whole(path, content)
            record.views[name] = wanted
        except (CourseError, PermissionError) as error:  # on Windows, Excel holds an open file
            if not isinstance(error.__cause__ or error, PermissionError):
                raise
            tell(f"{name} is out of date. Close it, and the next command will write it.")
            is_complete = False
    record.are_views_current = is_complete
    if (record.views, record.are_views_current) != before:
        record.save(folder)
