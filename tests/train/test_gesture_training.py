import json

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from vr_bridge.formats.joints import write_joints  # noqa: E402
from vr_bridge.mannequin.choreography import Choreography, demonstrate, perform  # noqa: E402
from vr_bridge.models.network import Network  # noqa: E402
from vr_bridge.recognize.features import CHANNELS, ELBOWS, NODES, SHOULDERS, WRISTS, describe, ticks_of  # noqa: E402
from vr_bridge.recognize.spotter import Class, Classes  # noqa: E402
from vr_bridge.train.gestures import folder, recipe  # noqa: E402
from vr_bridge.train.gestures.network import PARTITIONS, GraphNetwork, subsets  # noqa: E402
from vr_bridge.train.gestures.scenes import Recordings, Scene  # noqa: E402
from vr_bridge.train.gestures.windows import LEFT, NAMES, NONE, RIGHT, cut_window, mirror_labels  # noqa: E402


def test_taos_partition_has_five_subsets_that_reach_two_bones():
    graph = subsets("tao", torch.zeros(1, 1, NODES, CHANNELS))
    shoulder, elbow, wrist = SHOULDERS[0], ELBOWS[0], WRISTS[0]
    assert [subset.nonzero().ravel().tolist() for subset in graph[:, wrist]] == [[wrist], [elbow], [], [shoulder], []]
    assert graph[:, shoulder, [shoulder, elbow, wrist]].argmax(0).tolist() == [0, 2, 4]


@pytest.mark.parametrize("partition", PARTITIONS)
def test_the_exported_network_gives_tick_by_tick_what_it_gave_on_the_whole_window(partition, waving):
    torch.manual_seed(0)
    network, features = GraphNetwork(2, partition), describe(ticks_of(waving))
    exported = Network(network.export(Classes((Class("a", 0.5), Class("b", 0.5)))))
    memory, answers = np.ones((1, exported.shapes[1][1]), np.float32), []
    for index, tick in enumerate(features):
        answer, memory = exported(tick[None], memory, np.array([index == 0], np.float32))
        answers.append(answer)
    whole = network(torch.from_numpy(features)[:, None])[:, 0].sigmoid().detach().numpy()
    assert np.array(answers) == pytest.approx(whole, abs=2e-3)


def test_a_network_takes_up_every_exported_weight_but_the_last_layers():
    source, heir = GraphNetwork(2), GraphNetwork(2)
    for weights in source.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    heir.adopt(source.export(Classes((Class("a", 0.5), Class("b", 0.5)))))
    same = {name: torch.allclose(w, source.state_dict()[name], atol=1e-3) for name, w in heir.state_dict().items()}
    assert [name for name in same if not same[name]] == ["judge.weight", "judge.bias"]


def test_a_window_labels_only_its_own_gesture_and_mirrors_it():
    _, labels = cut_window(Scene(demonstrate("swipe_left"), real=False), np.random.default_rng(0), lifted=True)
    for each, name, side in ((labels, "swipe_left", RIGHT), (mirror_labels(labels), "swipe_right", LEFT)):
        assert np.flatnonzero((each > NONE).any(0)).tolist() == [NAMES.index(name)]
        assert each.max() == side


def test_the_shipped_recipe_learns():
    rng = np.random.default_rng(0)
    sources = {"aistpp/train/a": "dance", "cmu/07/07_01.bvh": "walk", "ui-prmd/side_lunge/a": "chores"}
    recordings = Recordings.sort((name, perform(movement, rng).motion) for name, movement in sources.items())
    network, losses = recipe.new_network(), []
    recipe.train(network, recipe.draw_windows(recordings, 40, rng), 30, rng, lambda step, loss: losses.append(loss))
    assert np.mean(losses[-5:]) < 0.7 * np.mean(losses[:5])
    assert [each.name for each in Classes.of(Network(recipe.export(network))).classes] == list(NAMES)


def test_train_gestures_reports_across_subjects_and_its_network_recognises(bridge, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "STEPS", 400)
    rng, out = np.random.default_rng(0), tmp_path / "mine.onnx"
    for label, movement in {"bow": ("chores", "bending"), "serve": ("throwing", "serve")}.items():
        for subject in (1, 2, 3, 10):
            for take in (1, 2):
                motion = Choreography(rng).add(*movement).take().motion
                write_joints(tmp_path / "clips" / label / f"s{subject}_e{take}.npz", motion)
    report = json.loads(bridge("train", "gestures", tmp_path / "clips", "--out", out, "--quick", "--json").out)
    assert (report["trained"], report["tested"], report["matrix"]) == (["s1", "s3"], ["s2", "s10"], [[4, 0], [0, 4]])

    take = Choreography(rng).wait(1).add("chores", "bending").wait(1).add("raise_hand").take()
    write_joints(tmp_path / "new.npz", take.motion)
    found = bridge("recognize", tmp_path / "new.npz", "--gestures", out, "--json").out.splitlines()
    assert {"bow", "raise_hand"} <= {json.loads(line)["gesture"] for line in found}


def test_a_folder_called_none_in_any_case_never_fires_as_a_gesture(bridge, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "STEPS", 400)
    rng, out = np.random.default_rng(0), tmp_path / "mine.onnx"
    for label, movement in {"bow": ("chores", "bending"), "None": ("throwing", "serve")}.items():
        for take in range(8):
            motion = Choreography(rng).add(*movement).take().motion
            write_joints(tmp_path / "clips" / label / f"s{take // 2}_e{take}.npz", motion)
    bridge("train", "gestures", tmp_path / "clips", "--out", out, "--quick")
    clips = sorted((tmp_path / "clips").glob("*/*.npz"))
    found = bridge("recognize", *clips, "--gestures", out, "--json").out.splitlines()
    assert {json.loads(line)["gesture"] for line in found} & {"bow", "None"} == {"bow"}


def test_a_name_in_another_case_is_the_same_person_and_is_not_tested_on(bridge, tmp_path, monkeypatch, waving):
    monkeypatch.setattr(folder, "STEPS", 10)
    for label in ("bow", "serve"):
        for take, person in enumerate(("Ana", "ana", "Bea")):
            write_joints(tmp_path / "clips" / label / f"{person}_{take}.npz", waving)
    report = json.loads(bridge("train", "gestures", tmp_path / "clips", "--out", tmp_path / "a.onnx", "--json").out)
    assert (report["trained"], report["tested"], np.sum(report["matrix"])) == (["ana"], ["bea"], 2)


@pytest.mark.parametrize(("arguments", "message"), [((), "at least two labels"), (("--method", "toa"), "tao")])
def test_train_gestures_says_what_is_wrong_and_writes_nothing(bridge, tmp_path, arguments, message):
    outcome = bridge("train", "gestures", tmp_path, "--out", tmp_path / "mine.onnx", *arguments)
    assert (outcome.code, message in outcome.err, list(tmp_path.iterdir())) == (1, True, [])
