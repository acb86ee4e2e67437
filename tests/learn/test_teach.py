import numpy as np
import pytest

from vr_bridge.body.skeleton import WRISTS
from vr_bridge.body.stream import Pose
from vr_bridge.errors import BridgeError
from vr_bridge.learn.rehearsal import rehearse
from vr_bridge.learn.teach import review, teach
from vr_bridge.learn.vocabulary import demonstration, vocabulary
from vr_bridge.mannequin.choreography import Choreography, demo_routine
from vr_bridge.recognize.recognizer import recognize

CIRCLE, OTHER_WAY = ("drawing", "circle, outward over the top"), ("drawing", "circle, inward over the top")
BOW, HEADSET, HIPS = ("chores", "bending"), ("reaching", "settling the headset"), ("idle", "hands on hips")


def examples(movement, count=5, seed=0):
    rng = np.random.default_rng(seed)
    takes = (Choreography(rng).wait(0.6).add(*movement, side="right").wait(0.6).take() for _ in range(count))
    return [(f"take {index + 1}", take.motion) for index, take in enumerate(takes)]


def fired(motion, taught):
    return [event.name for event in recognize(motion, taught) if event.name in {each.name for each in taught}]


@pytest.fixture(scope="module")
def taught():
    return [teach(name, examples(each)) for name, each in (("cw", CIRCLE), ("ccw", OTHER_WAY), ("bow", BOW))]


@pytest.mark.parametrize(("name", "movement"), [("cw", CIRCLE), ("ccw", OTHER_WAY), ("bow", BOW)])
def test_a_taught_movement_fires_once_for_other_dancers(taught, name, movement):
    assert [fired(motion, taught) for _, motion in examples(movement, seed=1)] == [[name]] * 5


def test_taught_movements_stay_quiet_through_dance_and_standing(taught):
    assert fired(demo_routine().motion, taught[:2]) == []
    assert fired(Choreography().wait(5).take().motion, taught) == []


def test_a_pose_that_every_example_holds_is_taught_as_a_held_pose(taught):
    pose = teach("akimbo", examples(("raise_hand", "straight up")))
    assert (pose.held, [each.held for each in taught]) == (True, [False] * 3)
    assert fired(examples(("raise_hand", "straight up"), 1, seed=5)[0][1], [pose]) == ["akimbo"]
    assert fired(examples(CIRCLE, 1)[0][1], [pose]) == []


def test_it_warns_of_a_built_in_or_taught_gesture_that_it_resembles(taught):
    hello, loop = examples(("wave", "from the elbow")), examples(CIRCLE, seed=2)
    assert any("resembles wave" in warning for warning in review(teach("hello", hello), hello, taught))
    assert any("resembles cw" in warning for warning in review(teach("loop", loop), loop, taught))


def test_it_warns_of_a_pose_that_dancers_strike_and_not_of_a_rare_movement(taught):
    akimbo = examples(HIPS)
    assert any("ordinary dance" in warning for warning in review(teach("akimbo", akimbo, True), akimbo, []))
    assert review(taught[2], examples(BOW), taught) == []


def test_it_names_the_example_that_is_unlike_the_others():
    mixed = [*examples(BOW, 4), ("the stray", examples(CIRCLE, 1)[0][1])]
    assert "The gesture in the stray is unlike the other examples." in review(teach("bow", mixed), mixed, [])


@pytest.mark.parametrize(("held", "message"), [(None, "Hardly anything moves in idle"), (True, "plain standing")])
def test_standing_still_is_no_example(held, message):
    with pytest.raises(BridgeError, match=message):
        teach("nothing", [("idle", Choreography().wait(3).take().motion)], held)


def test_a_whole_routine_is_no_example():
    with pytest.raises(BridgeError, match="made once"):
        teach("everything", [("routine", demo_routine().motion)])


def test_a_taught_gesture_is_listed_and_demonstrated(taught):
    motion = demonstration("cw", taught)
    assert vocabulary(taught)["cw"].origin == "taught"
    assert np.isfinite(motion.rotations).all()
    assert motion.positions[:, WRISTS[1], 1].max() > 1.4
    assert demonstration("unknown", taught) is None


def test_rehearsal_counts_down_and_takes_a_failed_example_again():
    rest = np.zeros((22, 4)), np.ones(22), np.zeros(22, bool), np.ones(2, bool)
    good = [[Pose(*frame, *rest) for frame in zip(m.times, m.positions, strict=True)] for _, m in examples(BOW, 2)]
    script, said = iter([good[0], [], good[1]]), []
    recorded = rehearse("bow", lambda s: next(script) if s == 4 else [], 2, 4, None, lambda line, _: said.append(line))
    assert [len(motion) for _, motion in recorded] == [len(poses) for poses in good]
    assert said[1:7] == ["  5", "  4", "  3", "  2", "  1", "  Go!"]
    assert "The dancer is never seen in example 2. Once more." in said
    with pytest.raises(BridgeError, match="never seen"):
        rehearse("bow", lambda seconds: [], 2, 4, None, lambda line, signal: None)
