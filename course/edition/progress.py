"""Say what is left to do in a catalogue, and store the pages that it translates."""

import os
import re
from pathlib import Path

from course.copies import write_whole
from course.edition.catalogues import Entry, translated
from course.edition.faults import clashes, code_faults, entry_faults
from course.edition.sources import PAGES, ROOT, Key, Source, page_source

_RELATIVE_LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")


def to_do(source: Source, entries: dict[Key, Entry]) -> list[str]:
    """Return one line for each text that is new, changed or wrongly translated."""
    tasks = []
    for key, entry in entries.items():
        opening = repr(key[1] if len(key[1]) < 60 else key[1][:57] + "...")
        if entry.is_done:
            tasks += [f"{opening}: {f}" for f in entry_faults(source.name, key, entry.text)]
        else:
            tasks.append(f"{opening}: {'the English changed' if entry.fuzzy else 'new'}")
    tasks += clashes({key: entry.text for key, entry in entries.items() if entry.is_done})
    if source.name.startswith(("lessons/", "solutions/")):
        tasks += code_faults(source.visit(lambda _, english, __: english), translated(source))
    return tasks


def translated_page(page: str) -> str:
    """Return a page in Chinese. Its links lead to translations, where there are any."""
    here, there = (ROOT / page).parent, (ROOT / PAGES[page]).parent

    def relink(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(here / link[0])).relative_to(ROOT).as_posix()
        if target == PAGES[page]:  # the link from one language to the other
            target = page
        elif re.fullmatch(r"notebooks(/(labs|homework|solutions))?(/\w+\.ipynb)?", target):
            target = target.replace("notebooks", "notebooks/zh", 1)
        else:
            target = PAGES.get(target, target)
        return Path(os.path.relpath(ROOT / target, there)).as_posix()

    return _RELATIVE_LINK.sub(relink, translated(page_source(page)))


def store_page(source: Source) -> None:
    """Write the translation of `source`, if it is a page."""
    for page, stored in PAGES.items():
        if page_source(page).name == source.name:
            write_whole(ROOT / stored, translated_page(page).encode())
