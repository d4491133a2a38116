import numpy as np
import plain_memory as plain
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.memory import (
    ADAPT,
    GROW,
    RECALL,
    AssociativeMemory,
    MemorySettings,
    ShapeBlock,
    VectorBlock,
    align,
    depth_first,
    encode_shapes,
)

SETTINGS = [
    MemorySettings(),
    MemorySettings(forget=0.05),
    MemorySettings(imb_best=0.95, imb_average=0.1, amb_best=0.95, amb_average=0.01),
]


def drifting_outlines(count, seed=0):
    """Jagged rooms that change a little at each step, and are turned and mirrored at random."""
    random = np.random.default_rng(seed)
    logs, rays = random.normal(0, 0.5, 24), []
    for _ in range(count):
        logs = 0.97 * logs + random.normal(0, random.choice([0.03, 0.1, 0.2]), 24)
        lengths = np.roll(np.exp(logs).repeat(15), random.integers(360))
        rays.append(lengths[:: random.choice([-1, 1])] * random.uniform(0.98, 1.02, 360))
    return plain.outlines_of(np.array(rays))


def rms(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


def test_distance_is_the_best_of_every_shift_and_mirror_image():
    random = np.random.default_rng(1)
    for _ in range(10):
        x, c = plain.unit_shape(random.normal(size=(2, 360)) + 1j * random.normal(size=(2, 360)))
        images = [np.roll(image, s) for image in (x, x[::-1].conj()) for s in range(360)]
        overlap = np.abs(np.array(images) @ c.conj()).max()
        found = align(x, c)
        assert found.distance == pytest.approx(1 - overlap**2, abs=1e-6)
        assert np.vdot(c, found.outline) == pytest.approx(overlap, abs=1e-6)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_moved_scaled_turned_shape_is_the_same_shape(mirrored):
    shape = drifting_outlines(1)[0]
    for shift in range(360):
        image = np.roll(shape[::-1].conj() if mirrored else shape, shift) * (2 + 3j) + 1e6
        found = align(image, shape)
        assert found.distance < 1e-5 and found.mirrored == mirrored
        assert np.abs(found.outline - plain.unit_shape(shape)).max() < 1e-5


def test_the_three_cases_in_closed_form():
    block = VectorBlock(best=0.9, average=0.5, max_radius=0.3)
    found = block.present(np.array([[0], [0.02], [0.06], [50.03]]))
    assert found["case"].tolist() == [GROW, RECALL, ADAPT, GROW]
    assert found["nearest"].tolist() == [-1, 0, 0, 0]
    assert found["surprise"] == pytest.approx([0, 0, np.exp(-0.09) * 0.27, 500**2])
    assert block.centres.ravel() == pytest.approx([0.03, 50.03])
    assert block.units["learned"].tolist() == [0, 3]


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("feature_distance", ["rms", rms])
def test_both_blocks_match_the_plain_definition(settings, feature_distance):
    outlines = drifting_outlines(250)
    features = np.random.default_rng(0).normal(0, 0.06, (250, 3)).cumsum(axis=0)
    memory = AssociativeMemory(settings, feature_distance=feature_distance)
    parts = [memory.present(outlines[run], features[run]) for run in np.split(np.r_[:250], [1, 9])]
    imb, amb = (np.concatenate([part[name] for part in parts]) for name in ("imb", "amb"))
    imb_rule, amb_rule = plain.rules(settings)
    assert imb == pytest.approx(plain.walk(plain.spectra_of(outlines), *imb_rule), abs=1e-3)
    assert amb == pytest.approx(plain.walk(features, *amb_rule), abs=1e-9)
    assert (memory.imb.units["moved"] > memory.imb.units["learned"]).any()


def test_each_node_of_a_forest_meets_the_memory_of_its_ancestors():
    random = np.random.default_rng(2)
    patterns = encode_shapes(drifting_outlines(120))
    parent = np.maximum(np.arange(120) - random.integers(1, 5, 120), -1)
    parent[60] = -1
    order, depths = depth_first(parent)
    found = ShapeBlock(0.95, 0.1, 0.3, 0.05).follow(patterns, order, depths)
    assert sorted(order) == list(range(120))
    for node, surprise in zip(order, found["surprise"], strict=True):
        path = [node]
        while parent[path[0]] >= 0:
            path.insert(0, parent[path[0]])
        assert ShapeBlock(0.95, 0.1, 0.3, 0.05).present(patterns[path])["surprise"][-1] == surprise


def test_scoring_learns_nothing():
    outlines, features = drifting_outlines(60), np.random.default_rng(0).random((60, 3))
    memory = AssociativeMemory(SETTINGS[1])
    memory.present(outlines[:40], features[:40])
    centres, units = memory.imb.centres, memory.imb.units
    scored = memory.score(outlines[:39:-1], features[:39:-1])
    assert (memory.imb.centres == centres).all() and (memory.imb.units == units).all()
    assert memory.present(outlines[40:], features[40:])["surprise"][0] == scored["surprise"][-1]


def test_recall_goes_both_ways_by_the_greatest_count():
    memory = AssociativeMemory(input_distance="rms")
    memory.present([[0], [0], [0], [1], [1], [1], [1]], [[5], [7], [7], [5], [5], [5], [9]])
    assert memory.weights.tolist() == [[1, 2, 0], [3, 0, 1]]
    assert memory.recall_features([[0.2], [0.9]]).tolist() == [[7], [5]]
    assert memory.recall_inputs([[5], [7.1], [20]]).tolist() == [[1], [0], [1]]


def test_bad_patterns_are_refused_and_leave_the_memory_as_it_was():
    memory = AssociativeMemory(input_distance="rms")
    with pytest.raises(InputError, match="empty"):
        memory.recall_features([[0]])
    memory.present([[0]], [[1]])
    for features, message in ([[1, 2]], "not 2"), ([[np.nan]], "finite"), ([[1], [2]], "rows"):
        with pytest.raises(InputError, match=message):
            memory.present([[3]], features)
    assert memory.weights.tolist() == [[1]]
    with pytest.raises(InputError, match="above"):
        MemorySettings(imb_average=0.95)
