"""The surprise memory and one visitor's routes in plain NumPy: the oracle for the compiled ones."""

import numpy as np
from scipy import fft


def outlines_of(rays):
    return rays * np.exp(1j * np.radians(np.arange(360)))


def unit_shape(outline):
    centred = outline - outline.mean(axis=-1, keepdims=True)
    return centred / np.linalg.norm(centred, axis=-1, keepdims=True)


def spectra_of(outlines, dtype=np.complex128):
    return fft.fft(unit_shape(outlines), norm="ortho").astype(dtype)


class Procrustes:
    """On spectra. The mirror image of an outline, read anticlockwise, has the conjugate one."""

    @staticmethod
    def overlaps(x, centres):
        return fft.ifft(np.array([x, x.conj()]) * centres[:, None].conj(), norm="forward")

    def distances(self, x, centres):
        return 1 - np.abs(self.overlaps(x, centres)).max(axis=(1, 2)).astype(float) ** 2

    def merge(self, x, centre):
        overlaps = self.overlaps(x, centre[None])[0]
        mirrored, shift = divmod(np.abs(overlaps).argmax(), 360)
        turn = np.radians(np.arange(360) * shift) - np.angle(overlaps[mirrored, shift])
        mean = centre + (x.conj() if mirrored else x) * np.exp(1j * turn)
        return (mean / np.linalg.norm(mean)).astype(x.dtype)


class RootMeanSquare:
    def distances(self, x, centres):
        return np.sqrt(((centres - x) ** 2).mean(axis=1))

    def merge(self, x, centre):
        return (x + centre) / 2


def present(block, x, metric, best, average, max_radius, forget):
    """(surprise, new block). A block is (centres, radii, biases), or None when it is empty."""
    if block is None:
        return 0.0, (x[None], np.array([0.1]), np.zeros(1))
    centres, radii, biases = block
    log_a = biases - (metric.distances(x, centres) / radii) ** 2
    w = log_a.argmax()
    if log_a[w] >= np.log(best):
        surprise = 0.0
    elif log_a[w] >= np.log(average) and radii[w] < max_radius:
        old, centres, radii = centres[w], centres.copy(), radii.copy()
        centres[w] = metric.merge(x, old)
        left, moved = metric.distances(centres[w], np.array([x, old]))
        radii[w] = max(radii[w], max(left, moved) / np.sqrt(-np.log(best)))
        log_p = -((left / radii[w]) ** 2)
        surprise = np.exp(log_p) * (log_p - log_a[w])
    else:
        surprise, w = np.log(len(radii)) - np.logaddexp.reduce(log_a), len(radii)
        centres, radii, biases = (
            np.vstack([centres, x]),
            np.append(radii, 0.1),
            np.append(biases, 0),
        )
    biases = biases - forget
    biases[w] = 0
    return surprise, (centres, radii, biases)


def rules(settings, metric=None):
    """The arguments of `present` for the IMB and for the AMB."""
    shared = settings.max_radius, settings.forget
    return (
        (metric or Procrustes(), settings.imb_best, settings.imb_average, *shared),
        (RootMeanSquare(), settings.amb_best, settings.amb_average, *shared),
    )


def walk(patterns, *rule):
    block, surprises = None, []
    for x in patterns:
        surprise, block = present(block, x, *rule)
        surprises.append(surprise)
    return np.array(surprises)


def visit(tree, spectra, features, settings, stride, metric=None):
    """(2, cells) IMB and AMB surprise along a route tree; NaN where no look counts."""
    surprise = np.full((2, len(tree.parent)), np.nan)
    strides = np.floor(np.where(tree.parent >= 0, tree.walked, 0) / stride + 1e-4)
    children = {}
    for cell in tree.order.tolist():
        children.setdefault(int(tree.parent[cell]), []).append(cell)
    imb_rule, amb_rule = rules(settings, metric)
    stack = [(root, None, None) for root in children[-1]]
    while stack:
        cell, imb, amb = stack.pop()
        parent = tree.parent[cell]
        if parent < 0 or strides[cell] > strides[parent]:
            shape_surprise, imb = present(imb, spectra[cell], *imb_rule)
            feature_surprise, amb = present(amb, features[cell], *amb_rule)
            if parent >= 0:
                surprise[:, cell] = shape_surprise, feature_surprise
        stack += [(child, imb, amb) for child in children.get(cell, ())]
    return surprise
