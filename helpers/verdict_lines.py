"""How `check` opens its verdict. `course progress` reads these back, with no NumPy to load."""

from helpers.language import later

WIDTH = 78  # JupyterLab breaks a longer line in the middle of a word
RIGHT = later("{name}: right on all {count} inputs.")
NOT_YET = later("{name}: not yet. {reason}")
