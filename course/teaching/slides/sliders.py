"""A lesson's slider with no kernel: a picture for each setting, drawn beforehand."""

import itertools
import math
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure

from course.errors import CourseError
from course.pages import page
from course.teaching.slides.deck import course_decks, read_deck
from course.teaching.slides.lesson import Lesson
from course.teaching.slides.pictures import Picture, kept, picture_of
from helpers.plots.sliders import copy_layout

SIZE = (1184, 490)
MOST_PICTURES = 60  # they must fit in a deck of 8 MB


@dataclass(frozen=True)
class Control:
    """A slider's positions, or the texts that stand in for a text box. `start` is an index."""

    name: str
    labels: list[str]
    values: list[Any]
    start: int
    is_text: bool = False


@dataclass(frozen=True)
class Slider:
    """Controls, and a picture for each combination of their positions. The last varies fastest."""

    controls: list[Control]
    pictures: list[Picture]

    def html(self) -> Markup:
        """Return the element that ``startSlider``, in course/pages/slider.js, sets going."""
        return Markup(page("slider.html", slider=self))


def lesson_sliders(number: str, language: str) -> dict[int, Slider]:
    """Return a lesson's sliders by the index of their cell, as its deck last shows each."""
    lesson, path = Lesson(number, language), course_decks().get(number)
    shown = [
        each for slide in (read_deck(path) if path else []) for each in slide.exhibits("slider")
    ]
    options = {lesson.find("slider", each.name): each.options for each in shown}
    return {p: slider_of(lesson, p, options.get(p, {})) for p in lesson.places("slider")}


def slider_of(lesson: Lesson, place: int, chosen: dict[str, str]) -> Slider:
    """Return a cell's slider. `chosen` lists the positions of some controls, as a deck does."""
    draw, offered = lesson.drawing(place)
    if unknown := set(chosen) - set(offered):
        raise CourseError(f"That slider has {' and '.join(offered)}, and no {min(unknown)}.")
    controls = {name: _control(chosen.get(name), *offered[name]) for name in offered}
    controls = _thinned(controls, free=[name for name in controls if name not in chosen])
    start = tuple(each.values[each.start] for each in controls.values())

    def figure_at(values: tuple[Any, ...]) -> Figure:
        draw(figure := Figure(), **dict(zip(controls, values, strict=True)))
        return figure

    @cache
    def first() -> Figure:
        picture_of(figure := figure_at(start), SIZE)
        return figure

    def picture_at(values: tuple[Any, ...]) -> Picture:
        figure = figure_at(values)
        if not any(each.is_text for each in controls.values()):  # words may need any room
            copy_layout(first(), figure)
        return picture_of(figure, SIZE)

    settings = itertools.product(*(each.values for each in controls.values()))
    pictures = [kept(lesson, (place, start, each), partial(picture_at, each)) for each in settings]
    return Slider(list(controls.values()), pictures)


def _control(chosen: str | None, name: str, options: Any, start: Any) -> Control:
    if not options:
        texts = chosen.split(" / ") if chosen else [start]
        return Control(name, texts, texts, 0, is_text=True)
    offered = dict(options)
    labels = chosen.split() if chosen else list(offered)
    if unknown := [label for label in labels if label not in offered]:
        raise CourseError(f"That slider stops at {' '.join(offered)}, and not at {unknown[0]}.")
    values = [offered[label] for label in labels]
    return Control(name, labels, values, values.index(start) if start in values else 0)


def _thinned(controls: dict[str, Control], free: list[str]) -> dict[str, Control]:
    """Space out the longest free control until the pictures are few enough. Its start stays."""
    counts = {name: len(each.values) for name, each in controls.items()}
    while math.prod(counts.values()) > MOST_PICTURES:
        longest = max(free, key=counts.__getitem__, default=None)
        if longest is None or counts[longest] <= 3:
            raise CourseError(f"A slider has room for {MOST_PICTURES} pictures. List fewer stops.")
        counts[longest] -= 1
    thinned = {}
    for name, each in controls.items():
        step = math.ceil((len(each.values) - 1) / max(counts[name] - 1, 1)) or 1
        stops = np.array([*range(0, len(each.values) - 1, step), len(each.values) - 1])
        stops[start := int(np.abs(stops - each.start).argmin())] = each.start
        labels, values = ([items[stop] for stop in stops] for items in (each.labels, each.values))
        thinned[name] = Control(each.name, labels, values, start, each.is_text)
    return thinned
