"""The loops over a frame's pixels, which are too slow in general-purpose libraries."""

import numpy as np

from sightwalk.core.arrays import Array, kernel

_LUMA = np.array([0.2126, 0.7152, 0.0722])  # BT.709
_BLUE, _RED = (np.eye(3)[k] - _LUMA for k in (2, 0))
_Y, _U, _V = (
    tuple(np.rint(weights * 2**16 / 255).astype(int).tolist())
    for weights in (219 * _LUMA, 112 * _BLUE / _BLUE[2], 112 * _RED / _RED[0])
)
"""Weights of red, green and blue, in 65,536ths of video's limited range."""


def packed(picture: Array) -> Array:
    """An (h, w) view of RGBA bytes, with one number for each pixel."""
    return picture.view(np.uint32)[..., 0]


@kernel(inline="always")
def _weighed(pixel: int, weights: tuple[int, ...]) -> np.int32:
    red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
    return np.int32(weights[0] * red + weights[1] * green + weights[2] * blue)


@kernel
def yuv420(picture: Array) -> Array:
    """The planes of a `packed` picture of even size, one after another, in rows of its width."""
    height, width = picture.shape
    planes = np.empty((height * 3 // 2, width), np.uint8)
    chroma = planes[height:].reshape(2, height // 2, width // 2)
    for j in range(height):
        row, luma = picture[j], planes[j]
        for i in range(width):
            luma[i] = np.int32(_weighed(row[i], _Y) + (33 << 15)) >> 16
    for j in range(height // 2):
        upper, lower, u, v = picture[2 * j], picture[2 * j + 1], chroma[0, j], chroma[1, j]
        for i in range(width // 2):
            left, right = np.uint64(2 * i), np.uint64(2 * i + 1)
            mean = _mean(_mean(upper[left], lower[left]), _mean(upper[right], lower[right]))
            u[i] = np.int32(_weighed(mean, _U) + (257 << 15)) >> 16
            v[i] = np.int32(_weighed(mean, _V) + (257 << 15)) >> 16
    return planes


@kernel(inline="always")
def _mean(one: int, other: int) -> int:
    """Of each byte."""
    return int(np.uint32((one & other) + ((one ^ other) >> 1 & 0x7F7F7F7F)))


@kernel
def overlay(under: Array, over: Array, alpha: int, box: tuple[int, int, int, int]) -> None:
    """Lay part of a `packed` picture, with an `alpha` out of 256, on that of an opaque one."""
    left, top, right, bottom = box
    for j in range(top, bottom):
        below, above = under[j, left:right], over[j, left:right]
        for i in range(len(below)):
            below[i] = _blended(below[i], above[i], (above[i] >> 24) * alpha >> 8)


@kernel
def fade(picture: Array, alpha: int, box: tuple[int, int, int, int]) -> None:
    """Lay white, with an `alpha` out of 255, on part of a `packed` picture."""
    left, top, right, bottom = box
    for j in range(top, bottom):
        row = picture[j, left:right]
        for i in range(len(row)):
            row[i] = _blended(row[i], 0xFFFFFF, alpha)


@kernel(inline="always")
def _blended(below: int, above: int, alpha: int) -> int:
    """Red and blue share one multiplication."""
    share = alpha + (alpha >> 7)
    outer = np.uint32((below & 0xFF00FF) * (256 - share) + (above & 0xFF00FF) * share)
    green = np.uint32((below & 0xFF00) * (256 - share) + (above & 0xFF00) * share)
    return int(outer >> 8 & 0xFF00FF | green >> 8 & 0xFF00 | 0xFF000000)
