import numpy as np
import pytest

from vr_bridge.detect.region import Region
from vr_bridge.detect.window import WHOLE, Window

STANDING = np.array([(0.42, 0.2), (0.58, 0.85)])


def test_a_standing_dancer_needs_under_half_of_her_square():
    left, top, right, bottom = window = WHOLE.following(STANDING, 1 / 30)
    assert (right - left) * (bottom - top) < 0.45 * WHOLE.right * WHOLE.bottom
    assert window.holds(STANDING)


def test_a_window_ignores_a_tremor_and_makes_way_for_an_arm():
    window, reaching = WHOLE.following(STANDING, 1 / 30), np.vstack([STANDING, (0.8, 0.3)])
    assert window.following(STANDING * 0.95 + 0.025, 1 / 30) == window
    assert not window.holds(reaching)
    assert window.following(reaching, 1 / 30).holds(reaching)


def test_a_slower_camera_gets_a_wider_window():
    assert WHOLE.following(STANDING, 1 / 12).right > WHOLE.following(STANDING, 1 / 60).right


def test_landmarks_beyond_the_square_ask_for_no_more_than_the_square():
    far = np.array([(-2.0, -1), (3, 1.5)])
    assert Window(10, 10, 20, 20).following(far, 1 / 30) == WHOLE
    assert WHOLE.holds(far)


def test_features_go_to_their_own_cells_and_the_background_fills_the_rest():
    cells = np.full((22, 12, 2), 5, np.int8)
    cells[0] = cells[:, 0] = cells[:, -1] = -99  # where the picture seemed to end
    cells[-1, 1:-1] = 20  # where it really ends
    cells[3, 4] = 70
    expected = np.full((32, 32, 2), 5)
    expected[31, 9:19], expected[13, 12] = 20, 70
    assert np.array_equal(Window(8, 10, 20, 32).spread(cells), expected)


def test_a_tilted_square_maps_both_ways():
    region = Region(300, 200, 250, 0.7)
    assert region.to_square(region.to_picture(STANDING)) == pytest.approx(STANDING)
