"""No system in a scatter plot can be taken for another."""

from itertools import combinations

import numpy as np
import pytest

from evalsite.reports.charts.drawing import DISC, scatter


def plot_of(points):
    names = [f"system-with-a-long-name-{at}" for at in range(len(points))]
    data = {
        "terms": {
            "standing": "expected_wins",
            "standings": "wins",
            "are_shares": True,
            "higher_is_better": True,
        },
        "metrics": {"m": {"label": "M", "higher_is_better": False, "spearman": None}},
        "scores": {"full": {name: {"m": x} for name, (x, _) in zip(names, points, strict=True)}},
        "partial_scores": [],
        "ranking": [
            {"system": name, "expected_wins": y, "expected_wins_interval": None}
            for name, (_, y) in zip(names, points, strict=True)
        ],
    }
    figure = scatter(data, "m")
    figure.set_dpi(72)
    figure.draw_without_rendering()
    return figure.axes[0]


@pytest.mark.parametrize("count", [3, 15, 40])
def test_each_number_is_on_its_point_or_joined_to_it_and_nothing_overprints(count):
    points = np.random.default_rng(count).normal((20, 0.5), (1, 0.04), (count, 2))
    points[1], points[-1] = points[0], (30, 0.2)  # Twins, and an outlier that crowds the others.
    axes = plot_of(points)
    dots = axes.transData.transform(points)
    lines = [line.get_transform().transform(line.get_xydata()) for line in axes.lines if line.get_ls() == "-"]
    numbers, keys, names = (axes.texts[at::3] for at in range(3))
    for at, (dot, number) in enumerate(zip(dots, numbers, strict=True)):
        assert number.get_text() == keys[at].get_text() == str(at + 1)
        assert names[at].get_text().endswith(f"-{at}")
        spot = number.get_transform().transform(number.get_position())
        joined = any(np.allclose(start, dot) and np.hypot(*(end - spot)) < DISC * 0.6 for start, end in lines)
        assert np.allclose(spot, dot) or joined
        assert np.hypot(*(np.delete(dots, at, axis=0) - spot).T).min() > 0.8 * DISC
    boxes = [text.get_window_extent().padded(-0.5) for text in axes.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert max(box.x1 for box in boxes) < axes.figure.bbox.x1
