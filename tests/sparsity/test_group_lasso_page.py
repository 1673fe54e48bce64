"""The examples in docs/group_lasso.md run, and do what the page says."""

import re
from pathlib import Path

import numpy as np

from support.group_lasso import no_warnings

PAGE = Path(__file__).parents[2] / "docs" / "group_lasso.md"


@no_warnings
def test_the_examples_run():
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)), names)
    groups, active = names["groups"], names["lasso"].active_groups_
    assert groups[:11].tolist() == ["age"] * 4 + ["lwt"] * 4 + ["race"] * 3
    assert 0 < len(names["kept"]) == np.isin(groups, active).sum() < len(groups)
