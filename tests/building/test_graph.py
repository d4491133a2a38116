import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph

from sightwalk.core.building.geometry.graph import graph_from_pairs


@pytest.mark.parametrize("seed", range(6))
def test_searches_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    pairs = np.unique(np.sort(random.integers(300, size=(350, 2))), axis=0)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    length = np.exp(random.uniform(-seed, seed, len(pairs))).astype(np.float32)
    graph = graph_from_pairs(300, pairs, length, np.ones(300))
    matrix = coo_array((length, pairs.T), (300, 300))

    tree = graph.tree([3, 7])
    expected = csgraph.dijkstra(matrix, False, [3, 7], min_only=True)
    assert tree.cost == pytest.approx(expected, rel=1e-6)
    place = dict(zip(tree.order, range(300), strict=False))
    assert all(place[tree.parent[node]] < place[node] for node in tree.order[2:])
    assert (graph.components() == csgraph.connected_components(matrix, False)[1]).all()
