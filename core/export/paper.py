"""Plans on a sheet of paper: which way up, in how many columns, and at what scale."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.export.framing import INCHES_PER_METRE, usual_ratio
from sightwalk.core.export.settings import PAPERS, FigureSettings, Size

GAP, CAPTION, LEAST_PANEL = 0.25, 0.3, 1.35  # inches


class PaperLayout(NamedTuple):
    scale: float
    """Inches to a metre."""
    columns: int
    paper: Size


def lay_out(
    page: FigureSettings, count: int, size: Array, room_on: Callable[[Size], Size]
) -> PaperLayout:
    """For `count` plans of `size` metres. `room_on` gives the inches that a paper leaves them."""

    def largest(page: FigureSettings) -> PaperLayout:
        ways = []
        for paper in page.pages:
            wide, tall = room_on(paper)
            for columns in range(1, min(count, int((wide + GAP) / (LEAST_PANEL + GAP))) + 1):
                across = (wide + GAP) / columns - GAP
                down = tall / math.ceil(count / columns) - CAPTION - GAP
                ways.append(PaperLayout(min(across / size[0], down / size[1]), columns, paper))
        return max(ways)

    best, ratio = largest(page), page.plan_scale
    plans, fewer = ("plans do", ", or show one storey") if count > 1 else ("plan does", "")
    paper = " ".join(filter(None, (page.paper, page.orientation)))
    if best.scale * size.max() < 0.5:
        raise InputError(f"The {plans} not fit {paper}. Choose a larger paper{fewer}.")
    if ratio and INCHES_PER_METRE / ratio > best.scale * (1 + 1e-9):
        others = (replace(page, paper=name, orientation=None) for name in PAPERS)
        fitting = (each for each in others if largest(each).scale >= INCHES_PER_METRE / ratio)
        larger = next((f", or {each.paper} paper" for each in fitting), "")
        raise InputError(
            f"At 1:{ratio} the {plans} not fit {paper}. "
            f"Choose 1:{usual_ratio(best.scale)}{larger}{fewer}."
        )
    return best._replace(scale=INCHES_PER_METRE / (ratio or usual_ratio(best.scale)))
