"""The real networks, on mannequin video."""

from contextlib import closing

import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import landmark_pair, place_landmarks
from vr_bridge.detect.networks import LandmarkReader, PersonDetector
from vr_bridge.detect.tracker import Tracker
from vr_bridge.detect.window import WHOLE
from vr_bridge.mannequin.figure import Body
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio

CAMERA = Camera(Lens((640, 480)))
RED, GREEN = Look(), Look(top=(60, 170, 70), trousers=(150, 150, 150), hairstyle="short")
LIMBS = [mark for part in ("Shoulder", "Elbow", "Wrist", "Hip", "Knee", "Ankle") for mark in landmark_pair(part)]


def body(x=0.0, z=0.0, look=RED, right_arm=1.3):
    """Her left arm is out, and her right is this many radians lower."""
    local = np.tile(np.eye(3), (22, 1, 1))
    local[skeleton.Joint.RightUpperArm] = rot.about("z", right_arm)
    world = skeleton.to_world(local)
    return Body(world, skeleton.place(world, skeleton.REST[0] + (x, 0, z)), look)


def error(sighting, someone):
    """In pixels, of which she is 230 tall."""
    truth = CAMERA.project(place_landmarks(someone.world, someone.positions))
    return np.linalg.norm(sighting.keypoints.points - truth, axis=1)[LIMBS].mean()


def track(bodies, seconds, people=1, light=1.0, fps=15, edit=lambda picture, time: Frame.from_bgr(picture, time)):
    studio = Studio(CAMERA, 1, light, noise=2)
    with closing(Tracker(people=people)) as tracker:
        return [tracker.step(edit(studio.draw(bodies(t)), t)) for t in np.arange(0, seconds, 1 / fps).tolist()]


@pytest.mark.parametrize("look", [RED, Look(headset=True)], ids=["face", "headset"])
def test_keypoints_land_on_the_dancer(look):
    (sighting,) = track(lambda t: [body(0.3 * t, look=look)], 1)[-1]
    assert error(sighting, body(0.28)) < 7
    assert (sighting.health.cropped, sighting.health.dim, sighting.keypoints.depth.shape) == ((), False, (33,))


def test_an_arm_that_is_flung_out_of_her_window_is_found_in_that_very_frame(monkeypatch):
    windowed, read = [], LandmarkReader._read
    monkeypatch.setattr(
        LandmarkReader, "_read", lambda *given: windowed.append(given[2].window != WHOLE) or read(*given)
    )
    flung = body(right_arm=0)
    sighting = track(lambda t: [body() if t < 0.5 else flung], 0.52, fps=30)[-1][0]
    truth = CAMERA.project(place_landmarks(flung.world, flung.positions))
    assert np.linalg.norm(sighting.keypoints.points - truth, axis=1)[landmark_pair("Wrist")].max() < 12
    assert windowed[-3:] == [True, True, False]


def test_a_mirrored_camera_gives_her_own_sides():
    frames = track(lambda t: [body(0.5)], 0.3, edit=lambda picture, t: Frame.from_bgr(picture[:, ::-1], t, True))
    assert error(frames[-1][0], body(0.5)) < 7


def test_a_dim_close_view_is_followed_and_reported():
    (sighting,) = track(lambda t: [body(z=2.2)], 1.5, light=0.3)[-1]
    assert "feet" in sighting.health.cropped
    assert sighting.health.dim
    assert sighting.keypoints.visibility[landmark_pair("Ankle")].max() < 0.1
    assert sighting.keypoints.visibility[landmark_pair("Shoulder")].min() > 0.9


def test_a_dancer_who_comes_back_elsewhere_is_herself():
    frames = track(lambda t: [body(-1)] if t < 1 else [body(1)] if t > 2 else [], 3)
    assert frames[28][0].health.lost
    assert frames[-1][0].identity == 1
    assert error(frames[-1][0], body(1)) < 7


def test_a_passer_by_who_hides_her_never_takes_over():
    frames = track(lambda t: [body(), body(np.interp(t, [1, 2, 2.8, 3.8], [-2.2, 0, 0, 2.2]), 0.9, GREEN)], 4.2)
    assert {s.identity for (s,) in frames} == {1}
    assert max(error(s, body()) for (s,) in frames if s.keypoints) < 30
    assert frames[-1][0].keypoints


def test_two_dancers_change_places():
    def bodies(t):
        x = np.interp(t, [1, 3], [-1, 1])
        return [body(x), body(-x, -0.6, GREEN)]

    frames = track(bodies, 4, people=3)
    before, after = (
        [min((0, 1), key=lambda who: error(s, bodies(t)[who])) for s in frames[round(15 * t)]] for t in (0.9, 3.9)
    )
    assert before == after
    assert sorted(after) == [0, 1]


def test_the_person_detector_rests_in_an_empty_room_and_wakes_for_a_dancer(monkeypatch):
    looks, find = [], PersonDetector.find
    monkeypatch.setattr(PersonDetector, "find", lambda self, f, within: looks.append(f.time) or find(self, f, within))
    frames = track(lambda t: [body()] * (t > 12), 13)
    assert not any(frames[:180])
    assert sum(3 < time < 12 for time in looks) <= 3
    assert frames[-1][0].keypoints


@pytest.mark.parametrize(("other", "confusable"), [(GREEN, False), (RED, True)], ids=["unlike", "dressed alike"])
def test_two_who_cross_are_confusable_only_if_their_clothes_are_alike(other, confusable):
    frames = track(lambda t: [body(0.8 * t - 0.9, 0.3), body(0.9 - 0.8 * t, -0.5, other)], 2, people=2)
    assert any(sighting.health.confusable for frame in frames for sighting in frame) == confusable
    assert len(frames[5]) == 2 and not any(sighting.health.confusable for sighting in frames[5])
