import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body.skeleton import ANKLES, REST, TOES, WRISTS, Joint
from vr_bridge.formats.gesture import built_in, everyday
from vr_bridge.mannequin.choreography import Choreography, demo_routine, demonstrate, improvise, perform
from vr_bridge.mannequin.graft import enliven, graft, join


def between(take, start, stop):
    return take.motion[(take.motion.times >= start) & (take.motion.times <= stop)].positions


@pytest.mark.parametrize("name", [*built_in(), *everyday()])
def test_in_every_style_planted_feet_are_still_and_on_the_floor(name):
    rng = np.random.default_rng(1)
    for style in (built_in() | everyday())[name].styles:
        motion = Choreography(rng).wait(0.2).add(name, style.name).wait(0.2).take().motion
        for feet in (ANKLES, TOES):
            slide = np.diff(motion.positions[:, feet], axis=0)[motion.contacts[1:] & motion.contacts[:-1]]
            height = (motion.positions - REST)[:, feet, 1][motion.contacts]
            assert np.abs(slide).max() < 1e-6, style.name
            assert np.abs(height).max() < 1e-6, style.name


def test_jump_leaves_the_floor_and_falls_freely():
    motion = demonstrate("jump", fps=120).motion
    heights = motion.positions[~motion.contacts.any(1), Joint.Hips, 1][15:-15]
    assert motion.positions[:, ANKLES, 1].min(1).max() > 0.25
    assert np.diff(heights, 2) * 120**2 == pytest.approx(-9.81, abs=0.05)


@pytest.mark.parametrize(("name", "way"), [("swipe_left", 1), ("swipe_right", -1)])
def test_a_swipe_goes_its_own_way_with_either_hand(name, way):
    rng, sides = np.random.default_rng(0), set()
    for _ in range(12):
        take = perform(name, rng)
        (cue,) = take.cues
        hand = between(take, cue.start, cue.end)[:, WRISTS[cue.side == "right"]]
        assert (hand[-1, 0] - hand[0, 0]) * way > 0.15
        sides.add(cue.side)
    assert sides == {"left", "right"}


def test_spin_turns_all_the_way_round():
    headings = np.unwrap(rot.heading(rot.from_quaternions(demonstrate("spin").motion.rotations[:, 0])))
    assert abs(np.degrees(headings[-1] - headings[0])) == pytest.approx(360, abs=2)


def test_demonstrations_never_vary_and_training_takes_always_do():
    rng = np.random.default_rng(0)
    assert np.array_equal(demonstrate("wave").motion.positions, demonstrate("wave").motion.positions)
    assert len({len(perform("wave", rng).motion) for _ in range(10)}) > 5
    assert len(improvise(rng, 3).cues) == 3


def test_the_demo_loops_and_stays_near_the_origin():
    take = demo_routine()
    positions = take.motion.positions
    assert {"wave", "kick", "walk", "stand_up", "dance"} <= {cue.name for cue in take.cues}
    assert np.abs(positions[-1] - positions[0]).max() < 0.01
    assert np.abs(positions[:, Joint.Hips, ::2]).max() < 1


def test_a_grafted_arm_waves_while_the_rest_of_her_dances_on():
    wave = demonstrate("wave").motion
    dance = Choreography().add("dance", "twist").add("dance", "twist").take().motion[: len(wave)]
    grafted = graft(dance, wave, "right", 0, wave.times[-1])
    middle = len(wave) // 2
    assert grafted.rotations[middle, Joint.RightLowerArm] == pytest.approx(wave.rotations[middle, Joint.RightLowerArm])
    assert np.abs(grafted.positions - dance.positions)[:, [*ANKLES, WRISTS[0]]].max() < 1e-9
    assert np.abs(enliven(wave, dance, 0).positions - wave.positions).max() < 1e-9
    assert np.abs(enliven(wave, dance, 0.2).positions - wave.positions).max() > 0.02


def test_a_joined_take_carries_on_from_where_she_stands():
    away = Choreography().add("walk", "across the floor").take().motion
    joined = join(away, demonstrate("kick").motion, 10)
    assert np.abs(np.diff(joined.positions[:, Joint.Hips], axis=0)).max() < 0.06
    assert joined.positions[-1, Joint.Hips] == pytest.approx(away.positions[-1, Joint.Hips], abs=0.05)
