import numpy as np

from vr_bridge.detect.window import WHOLE, Extent, Window

STANDING = Extent(13.5, 6.5, 18.5, 27)


def test_a_standing_dancer_needs_half_of_her_square():
    left, top, right, bottom = window = WHOLE.following(STANDING, 1 / 30)
    assert (right - left) * (bottom - top) <= 0.5 * WHOLE.right * WHOLE.bottom
    assert window.holds(STANDING)


def test_a_window_ignores_a_tremor_and_makes_way_for_an_arm():
    window, reaching = WHOLE.following(STANDING, 1 / 30), STANDING._replace(right=25.5)
    assert window.following(STANDING._replace(left=13.1, right=18.2), 1 / 30) == window
    assert not window.holds(reaching)
    assert window.following(reaching, 1 / 30).holds(reaching)


def test_a_window_always_lies_in_the_square_and_holds_her():
    random, window = np.random.default_rng(0), WHOLE
    for _ in range(500):
        extent = Extent.of(random.normal(0.5, random.uniform(0, 0.5), (4, 2)))
        window = window.following(extent, random.uniform(0, 0.1))
        assert window.holds(extent)
        assert 0 <= min(window) <= max(window) <= WHOLE.right
        assert window.spread(np.ones((window.bottom - window.top, window.right - window.left, 1), np.int8)).all()


def test_a_slow_camera_gets_no_window():
    assert WHOLE.following(STANDING, 1 / 24) != WHOLE
    assert WHOLE.following(STANDING, 1 / 15) == WHOLE


def test_only_limbs_that_move_outward_are_expected_further_out():
    assert Extent(10, 8, 20, 26).onward(Extent(12, 6, 19, 28), 0.5) == (9, 8, 20.5, 26)


def test_features_go_to_their_own_cells_and_the_background_fills_the_rest():
    cells = np.full((22, 12, 2), 5, np.int8)
    cells[0] = cells[:, 0] = cells[:, -1] = -99  # where the picture seemed to end
    cells[-1, 1:-1] = 20  # where it really ends
    cells[3, 4] = 70
    expected = np.full((32, 32, 2), 5)
    expected[31, 9:19], expected[13, 12] = 20, 70
    assert np.array_equal(Window(8, 10, 20, 32).spread(cells), expected)
