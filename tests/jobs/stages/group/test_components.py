import random
from types import SimpleNamespace

import numpy as np

from jobs.stages.group.components import EDGES_PER_TASK, connected_components
from udfs.group.components import component_labels


def test_components_found_in_rounds_equal_those_found_in_one_task(spark):
    chance = random.Random(1)
    nodes = [f"{n:03}" for n in chance.sample(range(1000), 60)]
    path = [nodes[n : n + 2] for n in range(20)]
    tangle = [chance.sample(nodes[25:], 2) for _ in range(25)]
    edges = [sorted(edge) for edge in path + tangle]
    frame = spark.createDataFrame(edges, "left string, right string").coalesce(2)
    work = SimpleNamespace(checkpoint=lambda rows: rows.localCheckpoint())
    expected = list(zip(*component_labels(*np.array(edges).T), strict=True))
    for count in (len(edges), EDGES_PER_TASK + 1):
        assert sorted(map(tuple, connected_components(work, frame, count).collect())) == expected
