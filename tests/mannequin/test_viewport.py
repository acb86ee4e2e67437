import numpy as np

from vr_bridge.body.skeleton import REST
from vr_bridge.body.stream import Pose
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.viewport import Viewport

RED, BLUE = Look(top=(0, 0, 255)), Look(top=(255, 0, 0))


def standing(time, place, contacts=(False, False)):
    rotations = np.tile([0.0, 0, 0, 1], (22, 1))
    return Pose(time, REST + place, rotations, np.ones(22), np.zeros(22, bool), np.array(contacts))


def columns(picture, channel):
    """Where that one channel stands out."""
    return np.nonzero(picture[..., channel] - np.delete(picture, channel, -1).max(-1).astype(int) > 90)[1]


def test_the_view_keeps_up_with_a_run():
    view = Viewport((400, 600), 0)
    for time in np.arange(0, 3, 0.1):
        picture = view.draw([(standing(time, (5 * time, 0, 0)), RED)])
    assert 200 < columns(picture, 2).mean() < 300


def test_dancers_far_apart_both_fit():
    picture = Viewport((400, 600), np.pi / 2).draw([(standing(0, (0, 0, 3)), RED), (standing(0, (0, 0, -3)), BLUE)])
    assert 0 < columns(picture, 2).min() < 200 < columns(picture, 0).max() < 399


def test_only_a_planted_foot_is_marked():
    lifted, left = (Viewport((400, 600), 0).draw([(standing(0, 0, (on, False)), RED)]) for on in (False, True))
    assert not len(columns(lifted, 1))
    assert columns(left, 1).mean() > 205
