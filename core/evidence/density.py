"""The frame of a scatter plot, its ticks, and its points as a picture of their density."""

import math

import numpy as np

from sightwalk.core.arrays import Array

Limits = tuple[float, float]


def limits_of(values: Array) -> Limits:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    pad = 0.04 * (high - low) if high - low > 1e-9 * abs(high) else 0.5
    return low - pad, high + pad


def ticks_of(limits: Limits, is_log: bool) -> list[tuple[float, str]]:
    """Places along an axis, whose limits are logarithms if `is_log`, and their labels."""
    from matplotlib.ticker import MaxNLocator

    low, high = limits
    if is_log and high - low > 0.8:
        digits = (1, 2, 5) if high - low < 2.2 else (1,)
        powers = range(math.floor(low), math.ceil(high), math.ceil((high - low) / 6))
        values = np.array([digit * 10.0**power for power in powers for digit in digits])
    else:
        ends = (10**low, 10**high) if is_log else limits
        values = np.asarray(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(*ends))
        values = values[values > 0] if is_log else values
    places = (np.log10(values) if is_log else values).tolist()
    labels = [f"{value + 0.0:,.8g}".replace("-", "−") for value in values]
    return [each for each in zip(places, labels, strict=True) if low <= each[0] <= high]


def counts_of(shares: Array, width: int, height: int, radius: float) -> Array:
    """(height, width) how many dots cover each pixel, from (2, n) places between 0 and 1."""
    reach = math.ceil(radius)
    columns, rows = (shares[0] * width).astype(int), ((1 - shares[1]) * height).astype(int)
    centres = np.bincount(rows * width + columns, minlength=width * height).astype(np.float32)
    centres = np.pad(centres.reshape(height, width), reach)
    counts = np.zeros((height, width), np.float32)
    for row, column in np.ndindex(2 * reach + 1, 2 * reach + 1):
        cover = min(radius + 0.5 - math.hypot(row - reach, column - reach), 1.0)
        if cover > 0:
            counts += cover * centres[row : row + height, column : column + width]
    return counts


def opacity_of(counts: Array) -> Array:
    """A lone dot stays visible, and a crowd darkens with the logarithm of its number."""
    most = float(np.quantile(counts[counts > 0], 0.98)) if counts.any() else 1.0
    crowd = np.log(np.clip(counts, 1, max(most, 2))) / math.log(max(most, 2))
    lone = 0.75 if most < 4 else 0.35
    return np.minimum(counts, 1) * (lone + (1 - lone) * crowd)


def radius_for(count: int) -> float:
    """Of a dot, in pixels."""
    return 3.2 if count <= 500 else 2.0 if count <= 5000 else 1.3
