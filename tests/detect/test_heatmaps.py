import numpy as np
import pytest

from vr_bridge.detect.heatmaps import refine


def heatmap(side, x, y):
    """One landmark's logits, hot round this cell of the published 64."""
    rows, columns = (np.indices((side, side)) + 0.5) * 64 / side - 0.5
    return np.maximum(3 - 0.8 * ((columns - x) ** 2 + (rows - y) ** 2), -12)[..., None].astype(np.float32)


@pytest.mark.parametrize("side", [64, 32])
def test_a_place_moves_to_the_heat_beside_it(side):
    assert refine(np.array([[21.4, 39.8]]) / 64, heatmap(side, 20.5, 40.3))[0] * 64 == pytest.approx(
        (20.5, 40.3), abs=0.15
    )


@pytest.mark.parametrize("place", [(50, 10), (-3, 40), (1, 63.5)], ids=["cold", "outside", "corner"])
def test_a_place_with_no_heat_stays(place):
    places = np.array([place]) / 64
    assert np.array_equal(refine(places, heatmap(32, 0.5, 40.5)), places)
