from dataclasses import replace

import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.body.skeleton import NAMES, REST
from vr_bridge.body.stream import Hold
from vr_bridge.detect.health import Health
from vr_bridge.errors import BridgeError
from vr_bridge.formats.scene import read_scene
from vr_bridge.pipeline.result import Dancer
from vr_bridge.room.event_log import REMEMBERED
from vr_bridge.room.outbox import MAX_EVENTS


@pytest.fixture
def play(rehearse):
    return rehearse(scene="test")


def test_hello_comes_first_and_everything_is_plain_messagepack(play):
    client = play.join()
    play.make("wave")
    hello, status, gesture, command, pose = play.read(client, "hello", "status", "gesture", "command", "pose")
    assert (hello["type"], hello["protocol"], hello["role"]) == ("hello", 1, "instructor")
    assert hello["skeleton"]["joints"] == list(NAMES)
    assert hello["scene"]["state"] == "menu"
    common = {"time": play.now, "dancer": f"{hello['run']}-1"}
    assert status["tracking"] == "tracked"
    assert gesture == common | {
        "type": "gesture",
        "seq": status["seq"] + 1,
        "name": "wave",
        "side": "left",
        "confidence": 0.75,
    }
    assert command == common | {
        "type": "command",
        "seq": status["seq"] + 2,
        "name": "zoom_in",
        "args": {"factor": 2},
        "gesture": "wave",
    }
    assert pose.items() >= common.items()
    assert np.allclose([pose["root"], *pose["positions"]], [REST[0], *REST])
    assert pose["rotations"] == [[0, 0, 0, 1]] * 22
    assert (pose["contacts"], pose["inferred"]) == ([True, False], [False] * 20 + [True] * 2)


def test_two_rooms_never_give_a_dancer_the_same_name(rehearse):
    def name():
        play = rehearse()
        client = play.join()
        play.make("wave")
        return play.read(client, "pose")[0]["dancer"]

    assert name() != name()


def test_a_message_is_encoded_once_for_all_clients(play):
    first, second = play.join(), play.join()
    play.read(first), play.read(second)
    play.make("wave")
    assert all(a is b for a, b in zip(first.take(play.now), second.take(play.now), strict=True))


def test_a_newer_pose_replaces_an_unsent_one_for_each_dancer(play):
    client = play.join()
    for _ in range(50):
        play.step(Dancer(1, pose=play.standing), Dancer(2, pose=play.standing))
    assert [pose["time"] for pose in play.read(client, "pose")] == [play.now] * 2


def test_a_client_that_never_reads_holds_a_bounded_queue(play):
    play.read(client := play.join())
    for _ in range(2 * MAX_EVENTS):
        play.make("cross_overhead")
    assert client.overflowed
    assert len(play.read(client)) <= MAX_EVENTS + 1


def test_a_command_that_waited_too_long_is_not_sent(play):
    client = play.join()
    play.make("wave")
    play.now += protocol.FRESH_FOR + 0.1
    assert [message["type"] for message in play.read(client, "gesture", "command")] == ["gesture"]


def test_a_gesture_that_arrives_too_late_changes_nothing(play):
    play.make("raise_hand", late=protocol.FRESH_FOR + 0.1)
    assert play.state(1) == "menu"


def test_a_client_resumes_after_its_last_event_without_stale_commands(play):
    client = play.join()
    play.make("wave")
    last = play.read(client, "command")[0]["seq"]
    play.make("wave", after=5)
    play.make("wave", after=5)
    hello, *missed = play.read(play.join(run=play.room.run, after=last))
    assert hello["resumed"]
    assert [(m["type"], m["seq"] - last) for m in missed] == [("gesture", 1), ("gesture", 3), ("command", 4)]


@pytest.mark.parametrize("case", ["new", "other run", "too long ago", "from the future"])
def test_a_client_that_cannot_resume_gets_the_present_state(play, case):
    for _ in range(REMEMBERED):
        play.make("wave")
    play.make("raise_hand")
    play.room.notify("scene", "Mind the gap.")
    resume = {
        "new": {},
        "other run": {"run": "earlier", "after": REMEMBERED},
        "too long ago": {"run": play.room.run, "after": 1},
        "from the future": {"run": play.room.run, "after": 10_000},
    }
    hello, status, notice = play.read(play.join(**resume[case]), "hello", "status", "notice")
    assert not hello["resumed"]
    assert (hello["scene"]["state"], status["tracking"], notice["text"]) == ("dancing", "tracked", "Mind the gap.")


def test_a_subscription_narrows_dancers_and_types_but_keeps_the_rooms_news(play):
    client = play.join()
    client.subscribe(protocol.Subscribe(dancers=[f"{play.room.run}-2"], types=["command", "scene"]))
    play.make("wave", dancer=1)
    play.make("raise_hand", dancer=2)
    play.ask(client, protocol.SetState(state="dancing"))
    assert [(m["type"], m.get("name")) for m in play.read(client)[1:]] == [("command", "dance"), ("scene", None)]


def test_each_dancer_has_her_own_cooldown(play):
    client = play.join()
    fired = []
    for dancer, after in [(1, 0), (1, 1), (2, 0.1), (1, 2)]:
        play.make("wave", dancer, after)
        fired.append(len(play.names(client)))
    assert fired == [1, 0, 1, 1]


def test_each_state_has_its_own_bindings(play):
    client = play.join()
    for gesture in ("cross_overhead", "raise_hand", "wave", "cross_overhead", "wave"):
        play.make(gesture)
    assert play.names(client) == ["dance", "menu", "zoom_in"]


def test_a_scenes_own_command_may_have_the_name_of_a_lessons(play, tmp_path):
    text = 'commands = ["replay"]\n[states.menu]\nwave = { command = "replay", args = { seconds = 5 } }'
    (path := tmp_path / "own.toml").write_text(text)
    play.room.director.scene, client = read_scene(path, "own", play.room.director.gestures), play.join()
    play.make("wave")
    assert [(m["name"], m["args"]) for m in play.read(client, "command")] == [("replay", {"seconds": 5})]


def test_a_gesture_that_is_off_gives_nothing(play):
    client = play.join()
    play.room.director.switch(False, None)
    play.room.director.switch(True, ["wave"])
    play.make("raise_hand")
    play.step(Dancer(1, pose=play.standing, holds=(Hold(play.now, "raise_hand", 0.5),)))
    play.make("wave")
    assert [m["name"] for m in play.read(client, "gesture", "hold", "command")] == ["wave", "zoom_in"]


def test_switching_an_unknown_gesture_changes_nothing(play):
    with pytest.raises(BridgeError, match="nearest is 'raise_hand'"):
        play.room.director.switch(False, ["wave", "raise"])
    assert play.room.director.is_on("wave")


def test_a_hold_shows_its_newest_progress(play):
    client = play.join()
    for progress in (0.25, 0.5):
        play.step(Dancer(1, pose=play.standing, holds=(Hold(play.now, "raise_hand", progress),)))
    assert [(m["name"], m["progress"]) for m in play.read(client, "hold")] == [("raise_hand", 0.5)]


def test_each_change_in_how_she_is_seen_is_told_once(play):
    client = play.join()
    seen = Dancer(1, pose=play.standing)
    cropped, dim = replace(seen, health=Health(cropped=("feet",))), replace(seen, health=Health(dim=True))
    for dancer in [Dancer(1), seen, seen, Dancer(1), seen, cropped, cropped, dim, *[Dancer(1)] * 8]:
        play.step(dancer)
    play.step()
    told = play.read(client, "status", "pose")
    assert [(m["tracking"], m["cropped"], m["dim"]) for m in told] == [
        ("tracked", [], False),
        ("tracked", ["feet"], False),
        ("tracked", [], True),
        ("tracked", [], False),
        ("lost", [], False),
        ("gone", [], False),
    ]
    assert told[1]["text"] == "Step back: I can't see your feet."


def test_an_empty_room_is_told_once_and_taken_back_when_she_comes(play):
    client = play.join()
    for _ in range(100):
        play.step()
    play.step(Dancer(1, pose=play.standing))
    assert [m["text"][:17] for m in play.read(client, "notice")] == ["Nobody is in view", ""]
