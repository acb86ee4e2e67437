import numpy as np

from vr_bridge.body.frame import Frame
from vr_bridge.detect.networks import PersonDetector
from vr_bridge.detect.region import Region
from vr_bridge.detect.tracker import Tracker
from vr_bridge.models.blazepose import load_blazepose


def test_the_quick_network_moves_the_landmarks_by_about_a_centimetre(networks, studio, waving):
    frames = [Frame.from_bgr(picture, time) for time, picture in studio.film([waving], times=waving.times[::2])]
    ours, theirs = (
        np.array([tracker.step(frame)[0].keypoints.points for frame in frames])
        for tracker in (Tracker(load_blazepose()), Tracker(networks))
    )
    metres = np.linalg.norm(ours - theirs, axis=-1) * 3.5 / studio.camera.lens.focal
    assert 0 < metres.mean() < 0.012


def test_the_quick_detector_finds_her_where_the_published_one_does(networks, studio, waving):
    frame = Frame.from_bgr(studio.shoot([waving], 0), 0)
    whole = Region(frame.size[0] / 2, frame.size[1] / 2, max(frame.size))
    ours, theirs = (PersonDetector(each.detector).find(frame, whole)[0] for each in (load_blazepose(), networks))
    assert ours != theirs
    assert ours.is_near(theirs, 0.03)
