"""Drawing code, kept out of the lessons so that they can show the ideas. One module a topic.

A notebook may name a column or a method in English or in its own language. `tr` leaves a
translated name as it is, so names are compared after `tr`.
"""

from helpers.plots.sliders import explore
from helpers.plots.style import use_course_style

__all__ = ["explore", "use_course_style"]
