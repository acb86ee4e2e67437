import json
import sys
from dataclasses import replace
from importlib.machinery import PathFinder
from xml.etree import ElementTree

import numpy as np
import pytest

from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import FLIP, OTHER_SIDE
from vr_bridge.body.stream import Pose
from vr_bridge.coach.moves import Move, Moves, MoveSpotter, beside_sure_ones, read_moves, write_moves
from vr_bridge.formats import fitted
from vr_bridge.formats.joints import write_joints
from vr_bridge.formats.motion import read_motion
from vr_bridge.learn import phrases
from vr_bridge.learn.examples import read_examples
from vr_bridge.learn.moves import train_moves
from vr_bridge.learn.wandering import wander
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.recognize.features import ticks_of
from vr_bridge.store.models import moves_path

STYLES = {"coup de pied": ("kick", "straight leg, forward"), "plié": ("squat", None), "None": ("raise_hand", None)}
ROUTINE = ["plié", "coup de pied", "None", "coup de pied", "plié"]


def danced(names, seed, side="right"):
    routine = Choreography(np.random.default_rng(seed)).wait(0.6)
    for name in names:
        routine.add(*STYLES[name], side).wait(0.3)
    return routine.wait(1.5).take()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("steps")
    for number, label in enumerate(STYLES):
        for take in range(6):
            write_joints(folder / label / f"p{take % 3}_{take}.npz", danced([label], 10 * number + take).motion)
    return folder


@pytest.fixture(scope="module")
def moves(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("moves") / "moves.npz"
    write_moves(path, train_moves(read_examples(folder, read_motion, print))[0])
    return path


@pytest.fixture(autouse=True)
def no_torch(monkeypatch):
    """As if it were not installed. A None in `sys.modules` would make SciPy fail."""
    find = PathFinder.find_spec
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    monkeypatch.setattr(PathFinder, "find_spec", lambda name, *rest: None if name == "torch" else find(name, *rest))


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_train_grader_reports_on_people_left_out_and_grade_goes_on_past_a_bad_file(bridge, folder, tmp_path):
    trained = bridge("train", "grader", folder, "--out", tmp_path / "grader", "--quick")
    assert "Leaving one person out: 100% of 18 clips right" in trained.out and "Too few examples" in trained.err
    write_joints(tmp_path / "new.npz", danced(["plié"], 99).motion)
    write_joints(tmp_path / "blink.npz", danced(["plié"], 99).motion[:2])
    typed = f"{tmp_path}/./new.npz"
    graded = bridge("grade", tmp_path / "blink.npz", typed, "--grader", tmp_path / "grader", "--json")
    (line,) = lines(graded)
    assert (line["file"], line["label"], set(line["probabilities"])) == (typed, "plié", set(STYLES))
    assert graded.code == 1 and "blink.npz: The dancer is seen for less" in graded.err
    assert "plié (" in bridge("grade", typed, "--grader", tmp_path / "grader").out


def test_quick_moves_become_her_own_and_name_a_clip_done_on_the_other_side(bridge, folder, tmp_path):
    write_joints(tmp_path / "new.npz", danced(["coup de pied"], 98, "left").motion)
    assert "No moves have been taught" in bridge("name", tmp_path / "new.npz").err
    assert lines(bridge("train", "moves", folder, "--quick", "--json"))[0]["method"] == "templates"
    assert lines(bridge("name", tmp_path / "new.npz", "--json"))[0]["label"] == "coup de pied"
    assert (
        lines(bridge("grade", tmp_path / "new.npz", "--grader", moves_path(), "--json"))[0]["label"] == "coup de pied"
    )


def test_transcribe_finds_each_move_where_it_is_and_draws_the_staff(bridge, moves, tmp_path):
    take = danced(ROUTINE, 97)
    write_joints(tmp_path / "take.npz", Motion(take.motion.times + 50, take.motion.positions))
    (line,) = lines(
        bridge("transcribe", tmp_path / "take.npz", "--moves", moves, "--out", tmp_path / "a.svg", "--json")
    )
    assert [move["name"] for move in line["moves"]] == [name for name in ROUTINE if name != "None"]
    for move, cue in zip(line["moves"], [cue for cue in take.cues if cue.name != "raise_hand"], strict=True):
        assert cue.lead - 0.7 < move["start"] - 50 < cue.known and cue.start < move["end"] - 50 < cue.rest + 0.7
    assert line["key_poses"] and line["signs"]
    assert "plié" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


@pytest.mark.parametrize("every", [1, 2])
def test_moves_are_named_live_once_each_soon_after_they_end(moves, every):
    take, spotter, unknown = danced(ROUTINE, 96), MoveSpotter(read_moves(moves)), np.zeros(22, bool)
    frames = zip(take.motion.times[::every], take.motion.positions[::every, OTHER_SIDE] * FLIP, strict=True)
    told = [(time, spotter.step(Pose(time, at, unknown, unknown, unknown, unknown))) for time, at in frames]
    told = [(time, move) for time, move in told if move]
    assert [move.name for _, move in told] == [name for name in ROUTINE if name != "None"]
    assert [time - move.end for time, move in told] == pytest.approx([0.8] * len(told), abs=0.8)


def test_dance_that_holds_no_move_is_hardly_ever_named_however_near_it_seems(moves):
    dance, known = np.concatenate(wander(24, np.random.default_rng(7))), read_moves(moves)
    credulous = replace(known, precedents=replace(known.precedents, reach=np.array(np.inf)))
    assert len(credulous.find(dance)) <= 2


def test_a_doubtful_move_is_kept_only_beside_a_sure_one():
    found = [Move("early", 0, 1, 0.1), Move("before", 5, 6, 0.1), Move("sure", 7, 8, 0.6), Move("late", 12, 13, 0.2)]
    assert [move.name for move in beside_sure_ones(found)] == ["before", "sure"]
    assert beside_sure_ones(found[:2]) == []


def test_live_a_likely_move_is_named_only_soon_after_a_sure_one(moves, monkeypatch):
    known, unknown, routine = read_moves(moves), np.zeros(22, bool), Choreography(np.random.default_rng(3)).wait(0.6)
    for name, wait in (("coup de pied", 0.3), ("plié", 0.3), ("coup de pied", 5), ("coup de pied", 1.5)):
        routine.add(*STYLES[name], "right").wait(wait)
    take, judge = routine.take(), Moves.move

    def doubting_kicks(self, cut, *rest):
        kick = self.labels[cut.label] == "coup de pied"
        return judge(self, cut._replace(confidence=min(cut.confidence, 0.28)) if kick else cut, *rest)

    monkeypatch.setattr(Moves, "move", doubting_kicks)
    frames, spotter = zip(take.motion.times, take.motion.positions, strict=True), MoveSpotter(known)
    told = [spotter.step(Pose(time, at, unknown, unknown, unknown, unknown)) for time, at in frames]
    assert [move.name for move in told if move] == ["plié", "coup de pied"]


def test_moves_of_version_one_with_their_1024_patterns_still_find_a_routine(folder, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(fitted.VERSIONS, "moves", 1)
        patch.setattr(phrases, "_MEMBERS", 1)
        patch.setattr(phrases, "_PATTERNS", 1024)
        write_moves(tmp_path / "old", train_moves(read_examples(folder, read_motion, print))[0])
    found = read_moves(tmp_path / "old").find(ticks_of(danced(ROUTINE, 97).motion))
    assert [move.name for move in found] == [name for name in ROUTINE if name != "None"]


def test_what_is_far_from_every_example_is_dropped_and_a_real_move_is_not_doubted(moves):
    routine, known = Choreography(np.random.default_rng(0)), read_moves(moves)
    for name in ("dance", "throwing", "swinging", "spin") * 4:
        routine.add(name)
    ticks = ticks_of(routine.take().motion)
    credulous = replace(known, precedents=replace(known.precedents, reach=np.array(np.inf)))
    assert len(known.find(ticks)) < len(credulous.find(ticks))
    ticks = ticks_of(danced(ROUTINE, 95).motion)
    sure = [move.confidence for move in credulous.find(ticks)]
    assert len(sure) == 4 and [move.confidence for move in known.find(ticks)] == pytest.approx(sure, abs=0.1)


def test_damaged_moves_are_refused_and_can_be_trained_again_in_place(bridge, folder, moves, tmp_path):
    known, path = read_moves(moves), tmp_path / "steps.moves"
    write_moves(path, replace(known, precedents=replace(known.precedents, targets=0 * known.precedents.targets)))
    assert "damaged. Make it again" in bridge("name", folder / "plié" / "p0_0.npz", "--moves", path).err
    assert "at least two labels" in bridge("train", "moves", folder / "plié", "--out", path, "--quick").err


def test_keeping_still_is_no_move(bridge, moves, tmp_path):
    write_joints(tmp_path / "still.npz", Choreography(np.random.default_rng(1)).wait(8).take().motion)
    assert "None of the moves was found" in bridge("transcribe", tmp_path / "still.npz", "--moves", moves).err


def test_mobility_shows_that_a_kick_is_one_sided(bridge, folder):
    kick = folder / "coup de pied" / "p0_0.npz"
    hip = lines(bridge("mobility", kick, "--json"))[0]["joints"]["hip"]
    assert hip["right"]["range"] > 40 and hip["symmetry"] < 0.5
    assert f"{hip['symmetry']:.0%}" in bridge("mobility", kick).out


def test_mistakes_get_one_message_and_cost_no_take(bridge, folder, moves):
    clip = folder / "plié" / "p0_0.npz"
    before = clip.read_bytes()
    for arguments, message in (
        (("train", "grader", folder, "--out", clip), "is not a grader"),
        (("train", "moves", folder, "--out", clip), "is not a file of moves"),
        (("train", "moves", folder, "--method", "lstm"), "The nearest is 'lstm-forest'"),
        (("train", "moves", folder, "--method", "kernels", "--quick"), "one or the other"),
        (("train", "moves", folder, "--method", "lstm-forest"), "needs PyTorch"),
        (("train", "moves", folder / "plié"), "at least two labels"),
        (("grade", clip, "--grader", clip), "not made by 'vr-bridge train grader'"),
        (("transcribe", clip, "--out", clip), "must end in .svg"),
        (("transcribe", clip, "--moves", moves, "--method", "ctc"), "no BiLSTM"),
    ):
        outcome = bridge(*arguments)
        assert outcome.code == 1 and message in outcome.err
    assert clip.read_bytes() == before
