"""Round numbers for scale bars and axes."""

import math


def round_length(most: float) -> float:
    """The greatest 1, 2 or 5 times a power of ten that is no more than `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max((step * power for step in (2, 5) if step * power <= most), default=power)
