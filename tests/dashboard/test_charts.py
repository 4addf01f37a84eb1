import numpy as np

from wordlab.dashboard.figures.charts import choose_label_positions


def test_labels_of_adjacent_points_take_different_sides():
    points = np.array([[0, 0], [1, 1], [0.5, 0.5], [0.5, 0.49]])
    positions = choose_label_positions(points, ["first", "last", "king", "prince"])
    assert positions == ["top center"] * 3 + ["bottom center"]
