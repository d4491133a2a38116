"""The view with height in plain NumPy, on embreex's own rays: the oracle for the compiled one."""

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from sightwalk.core.building.interpretation.roles import Role

RINGS = np.radians([-30, -15, 0, 15, 30, 50, 75])[:, None]
RAYS = RINGS + np.radians([5, 5, 0, 5, 5, 7, 7])[:, None] * np.tile([0, 1, -1], 40)
BEARINGS = np.radians(np.arange(0, 360, 3))
SKY = 10.0


def directions(up):
    parts = np.cos(up) * np.cos(BEARINGS), np.cos(up) * np.sin(BEARINGS), np.sin(up)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def cast(building, points):
    """(n, 7, 120) lengths, and which rays are sky."""
    mesh, scene = building.mesh, EmbreeScene(robust=True)
    faces = mesh.triangles[mesh.roles == Role.SOLID], building.ground.laid
    TriangleMesh(scene, np.concatenate(faces).astype(np.float32))
    ways, corners = directions(RAYS).reshape(-1, 3), building.envelope
    outwards = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1)
    speeds, lengths, skies = outwards @ ways[:, :2].T, [], []
    for foot in points:
        eye = np.add(foot, (0, 0, building.settings.eye_height))
        origins = np.tile(eye.astype(np.float32), (len(ways), 1))
        hit = scene.run(origins, ways.astype(np.float32), query="DISTANCE")
        missed, gaps = hit > 1e30, ((corners - eye[:2]) * outwards).sum(axis=1)[:, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            ground = np.abs((eye[2] - min(foot[2], building.elevations[0])) / ways[:, 2])
            leave = np.where(speeds > 0, gaps / speeds, np.inf).min(axis=0)
            enter = np.where(speeds < 0, gaps / speeds, 0).max(axis=0, initial=0)
        limit = np.maximum(building.settings.horizon, np.where(enter < leave, leave, 0))
        skies.append(missed & (ways[:, 2] > 0))
        lengths.append(np.where(skies[-1], SKY, np.minimum(np.where(missed, ground, hit), limit)))
    return np.reshape(lengths, (-1, 7, 120)), np.reshape(skies, (-1, 7, 120))


def evened(lengths):
    means = sum(np.roll(lengths, by, axis=-1) for by in (-1, 0, 1)) / 3
    return np.where(RINGS == 0, lengths, means)


def shapes_of(lengths):
    """(n, 7 × 120 × 3) coordinates of the rays' ends, centred and of norm 1."""
    ends = evened(lengths)[..., None] * directions(RINGS)
    ends -= ends.mean(axis=(1, 2), keepdims=True)
    ends = ends.reshape(len(ends), -1)
    return ends / np.linalg.norm(ends, axis=1, keepdims=True)


def features_of(lengths, sky, eye=1.6):
    out, up = lengths * np.cos(RAYS), lengths * np.sin(RAYS)
    a = out[:, 2] * np.exp(1j * BEARINGS)
    b = np.roll(a, -1, axis=1)
    parts = (a.conj() * b).imag / 2
    area = parts.sum(axis=1)
    middle = ((a + b) * parts).sum(axis=1) / 3 / area
    polar = ((abs(a) ** 2 + abs(b) ** 2 + abs(a + b) ** 2) * parts).sum(axis=1) / 12 / area
    spread = abs(((a * a + b * b + (a + b) ** 2) * parts).sum(axis=1) / 12 / area - middle**2)
    rises = np.diff(up, axis=1)
    widths = np.where((rises > 0) == (out[:, 1:] > out[:, :-1]), out[:, 1:], out[:, :-1])
    volume = (rises * widths**2).sum(axis=1) + out[:, 0] ** 2 * (up[:, 0] + eye).clip(0)
    bands = np.diff(np.sin(np.radians([0, 22.5, 40, 62.5, 90])))
    ceiling = np.where(sky[:, 6].mean(axis=1) > 0.5, SKY, eye + np.sort(up[:, 6])[:, 90])
    return np.column_stack(
        [
            0.1 * np.log(area),
            4 * np.pi * area / abs(b - a).sum(axis=1) ** 2,
            np.sqrt(2 * spread / (polar - abs(middle) ** 2 + spread)),
            0.1 * np.log(np.pi * volume.mean(axis=1)),
            sky[:, 3:].mean(axis=2) @ bands,
            0.75 * np.log(ceiling),
        ]
    )


class Turns:
    """By brute force: a shape is turned about the vertical by every ray, mirrored or not."""

    @staticmethod
    def poses(x):
        x = x.reshape(7, 120, 3)
        sides = np.array([x, x[:, -np.arange(120)] * (1, -1, 1)])
        rolled = sides[:, :, np.arange(120) - np.arange(120)[:, None]].swapaxes(1, 2)
        level = (rolled[..., 0] + 1j * rolled[..., 1]) * np.exp(1j * BEARINGS)[:, None, None]
        return np.stack([level.real, level.imag, rolled[..., 2]], axis=-1).reshape(240, -1)

    def distances(self, x, centres):
        return 1 - np.einsum("pk,ck->pc", self.poses(x), centres).max(axis=0) ** 2

    def merge(self, x, centre):
        poses = self.poses(x)
        mean = centre + poses[np.einsum("pk,k", poses, centre).argmax()]
        return mean / np.linalg.norm(mean)
