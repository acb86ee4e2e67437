"""Identities and health from exact keypoints, with no picture: motion alone."""

from unittest.mock import Mock

import numpy as np
import pytest

from vr_bridge.detect.figure import Figure, Reading
from vr_bridge.detect.imported import follow_keypoints
from vr_bridge.detect.roster import Roster
from vr_bridge.errors import BridgeError


def follow(everybody, seconds, people=1):
    """`everybody(time)` gives the keypoints in view, and they reach the roster in a random order."""
    random, times = np.random.default_rng(0), np.arange(0, seconds, 1 / 30).tolist()
    frames = ((time, sorted(everybody(time), key=lambda _: random.random())) for time in times)
    return dict(follow_keypoints(frames, people))


def across(sighting):
    """Pixels to the right of the picture's middle."""
    return round(sighting.keypoints.points[23:25, 0].mean() - 640)


def test_the_evident_dancer_is_chosen(figure):
    frames = follow(lambda t: [figure(t, -2, -1), figure(t), figure(t, 1, -4)], 2)
    assert {(s.identity, across(s)) for (s,) in frames.values()} == {(1, 0)}


def test_a_large_shape_that_only_passes_for_a_person_loses_to_a_small_real_one(figure):
    shape, real = Figure.of(figure(0), Reading(0.93, Mock(), Mock(), Mock())), Figure.of(figure(0, 2, -1.5))
    assert Roster().step(0, [shape, real])[0].keypoints is real.keypoints


@pytest.mark.parametrize(("x", "presence", "dancers"), [(1.5, 1.0, 2), (1.5, 0.96, 1), (0.2, 1.0, 1)])
def test_a_second_dancer_in_the_first_frame_must_be_beyond_doubt(figure, x, presence, dancers):
    figures = [Figure.of(figure(0)), Figure.of(figure(0, x), Reading(presence, Mock(), Mock(), Mock()))]
    assert len(Roster(4).step(0, figures)) == dancers


def test_dancers_who_cross_keep_their_identities(figure):
    frames = list(follow(lambda t: [figure(t, t - 1.5), figure(t, 1.5 - t, -0.5)], 3, people=2).values())
    assert [s.identity for s in frames[-1]] == [1, 2]
    assert all(across(before) * across(after) < 0 for before, after in zip(frames[0], frames[-1], strict=True))


def test_one_body_given_twice_is_one_dancer(figure):
    assert {len(s) for s in follow(lambda t: [figure(t), figure(t, 0.04)], 2, people=3).values()} == {1}


def test_eight_dancers_are_followed_and_a_ninth_is_not(figure):
    frames = follow(lambda t: [figure(t, x, -4) for x in range(-4, 5)], 1, people=8)
    assert {tuple(s.identity for s in sightings) for sightings in frames.values()} == {tuple(range(1, 9))}


def test_an_onlooker_does_not_take_over_while_she_is_away(figure):
    frames = follow(lambda t: [figure(t, 1.8, -1)] + [figure(t)] * (not 2 < t < 8), 9)
    assert {(s.identity, across(s)) for (s,) in frames.values() if s.keypoints} == {(1, 0)}
    assert [s.health.lost for t, (s,) in frames.items() if t in (2.2, 3, 8.5)] == [False, True, False]


def test_a_dancer_takes_over_from_a_bystander_who_was_there_first(figure):
    frames = follow(lambda t: [figure(t, 2, -1)] + [figure(t)] * (t > 1), 5)
    assert [(s.identity, across(s) == 0) for t, (s,) in frames.items() if t in (2, 4.5)] == [(1, False), (2, True)]


@pytest.mark.parametrize(("x", "z"), [(2, -4), (0, 1.9)])
def test_a_lone_dancer_is_picked_up_after_a_cut(figure, x, z):
    frames = follow(lambda t: [figure(t) if t < 2 else figure(t, x, z)], 4)
    assert {(s.identity, s.keypoints is not None) for t, (s,) in frames.items() if t > 3} == {(1, True)}


def test_somebody_long_gone_is_forgotten(figure):
    frames = follow(lambda t: [figure(t)] * (t < 1), 33)
    assert (len(frames[30]), len(frames[32])) == (1, 0)


def test_a_figure_that_flickers_never_becomes_a_dancer(figure):
    frames = follow(lambda t: [figure(t)] + [figure(t, 2)] * (0.4 < t % 0.5 < 0.49), 3, people=2)
    assert {len(sightings) for sightings in frames.values()} == {1}


def test_cropped_feet_are_reported_once_without_flicker(figure):
    frames = follow(lambda t: [figure(t, z=min(t, 1.05) + 0.06 * np.sin(20 * t))], 6)
    states = [s.health.cropped for (s,) in frames.values()]
    assert [state for state, before in zip(states[1:], states, strict=False) if state != before] == [("feet",)]


@pytest.mark.parametrize("people", [0, 9])
def test_the_number_of_people_is_limited(people):
    with pytest.raises(BridgeError, match="from 1 to 8"):
        Roster(people)
