from dataclasses import replace

import cv2
import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import Landmark, place_landmarks
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import REST, Joint
from vr_bridge.detect.tracker import Tracker
from vr_bridge.mannequin.figure import Body
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio, body_at

UNTURNED = np.tile(np.eye(3), (22, 1, 1))


def from_bearing(degrees, distance=3.0):
    position = rot.about("y", np.radians(degrees)) @ (0, 1.2, distance)
    return Studio(Camera.looking_at(Lens((640, 480)), position, np.array([0, 0.9, 0])))


def covered(studio, picture):
    return (picture != studio.draw([])).any(-1)


def at(picture, studio, points):
    x, y = studio.camera.project(points).astype(int).T
    return picture[y, x]


@pytest.mark.parametrize("bearing", [0, 50, 90, 180, 300])
def test_every_landmark_lies_within_two_pixels_of_the_drawn_body(bearing, waving):
    studio, body = from_bearing(bearing), body_at(waving, 1.2, Look.random(bearing))
    near = cv2.dilate(covered(studio, studio.draw([body])).astype(np.uint8), np.ones((5, 5)))
    assert at(near, studio, place_landmarks(body.world, body.positions)).all()


@pytest.mark.parametrize("bearing", [0, 45, 90, 135, 180, 270])
def test_the_detector_follows_her_from_every_side(bearing, waving):
    studio, tracker, errors = from_bearing(bearing), Tracker(), []
    for time, picture in studio.film([waving[:12]]):
        body = body_at(waving, time, Look())
        truth = studio.camera.project(place_landmarks(body.world, body.positions))
        for sighting in tracker.step(Frame.from_bgr(picture, time)):
            errors.append(np.linalg.norm(sighting.keypoints.points - truth, axis=1).mean())
    tracker.close()
    assert len(errors) >= 10
    assert np.median(errors) * 3.0 / studio.camera.lens.focal < 0.06


def test_a_back_shows_hair_where_a_front_shows_a_face():
    body = Body(UNTURNED, REST, Look(skin=(0, 0, 255), hair=(255, 0, 0)))
    cheek = REST[Joint.Head] + (0.04, 0.03, 0)
    front, back = (at(studio.draw([body]), studio, cheek) for studio in map(from_bearing, (0, 180)))
    assert (front.argmax(), back.argmax()) == (2, 0)


def test_a_headset_hides_the_eyes():
    studio = from_bearing(0, 1.5)
    eye = place_landmarks(UNTURNED, REST)[Landmark.LeftEye]
    bare, worn = (at(studio.draw([Body(UNTURNED, REST, Look(headset=on))]), studio, eye) for on in (False, True))
    assert bare.max() < 100 < worn.min()


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_dancer_hides_the_farther(studio, order):
    near, far = Body(UNTURNED, REST, Look(top=(0, 255, 0))), Body(UNTURNED, REST - (0, 0, 1), Look(top=(255, 0, 0)))
    assert at(studio.draw([near, far][::order]), studio, REST[Joint.Spine]).argmax() == 1


@pytest.mark.parametrize("height", [1.1, 1.7, 2.0])
def test_she_is_drawn_at_her_height(studio, height):
    rows = np.flatnonzero(covered(studio, studio.draw([Body(UNTURNED, REST * height / 1.7)])).any(1))
    assert rows[0] == pytest.approx(studio.camera.project(np.array([0, height, 0]))[1], abs=4)


@pytest.mark.parametrize("place", [(0, 0, 9), (40, 0, 0), (-40, 0, 0), (0, 40, 0)])
def test_a_dancer_out_of_view_leaves_the_room_empty(studio, place):
    assert not covered(studio, studio.draw([Body(UNTURNED, REST + place)])).any()


def test_a_seed_always_gives_the_same_person_and_room(studio):
    def picture(seed):
        return Studio(studio.camera, seed, noise=3).draw([Body(UNTURNED, REST, Look.random(seed))])

    assert (picture(1) == picture(1)).all()
    assert (picture(1) != picture(2)).mean() > 0.5


def test_a_dim_room_has_fresh_noise_in_every_frame(studio):
    dim = Studio(studio.camera, light=0.4, noise=6)
    first, second = (dim.draw([]).astype(float) for _ in range(2))
    assert first.mean() == pytest.approx(0.4 * studio.draw([]).mean(), abs=1)
    assert (first - second).std() == pytest.approx(6 * 2**0.5, rel=0.1)


def test_an_open_shutter_blurs_only_what_moves(studio):
    still = Motion.from_rotations(np.array([0.0, 1]), np.array([UNTURNED] * 2), REST[[0, 0]])
    moving = replace(still, positions=still.positions + np.array([[(-2, 0, 0)], [(2, 0, 0)]]))
    slow, sharp = Studio(studio.camera, exposure=1 / 30), studio.shoot([still], 0.5)
    assert (slow.shoot([still], 0.5) == sharp).all()
    assert covered(studio, slow.shoot([moving], 0.5)).sum() > 1.3 * covered(studio, sharp).sum()
