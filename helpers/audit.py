"""The cases of lesson 19. They are made beside the exercises, where no student sees the answers."""

import sys

from helpers.paths import course_folder

sys.path.append(str(course_folder("notebooks") / "exercises"))

from _audit_cases import FLAWS, draw_case

__all__ = ["FLAWS", "draw_case"]
