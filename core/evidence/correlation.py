"""How two series go together. There is no p-value: neighbouring places are not independent."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, ranks_of

LEAST = 3
"""Any two points lie on a line."""
_ROUNDING = 1e-10


class Correlation(NamedTuple):
    """NaN where there are too few pairs, or a series does not vary."""

    n: int
    pearson: float = math.nan
    spearman: float = math.nan
    slope: float = math.nan
    intercept: float = math.nan

    def summary(self) -> str:
        if math.isnan(self.pearson):
            cause = "too few pairs" if self.n < LEAST else "one of the two does not vary"
            return f"No correlation: {cause} (n = {self.n:,})"
        text = f"Pearson r = {self.pearson:.2f}   Spearman ρ = {self.spearman:.2f}   n = {self.n:,}"
        return text.replace("-", "−")


def correlation(x: Array, y: Array) -> Correlation:
    """Of finite series, with the least-squares line of y on x."""
    if len(x) < LEAST or any(np.ptp(each) <= _ROUNDING * np.abs(each).max() for each in (x, y)):
        return Correlation(len(x))
    pearson = float(np.corrcoef(x, y)[0, 1])
    spearman = float(np.corrcoef(ranks_of(x), ranks_of(y))[0, 1])
    slope = pearson * float(y.std() / x.std())
    return Correlation(len(x), pearson, spearman, slope, float(y.mean() - slope * x.mean()))
