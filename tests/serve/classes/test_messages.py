import msgspec
import pytest
from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.room import playback
from vr_bridge.room.orders import Plan, Roll
from vr_bridge.serve.bus.messages import VERSION, Filed, Heartbeat, read_heartbeat, read_record
from vr_bridge.store.attempts import Attempt

LESSON = protocol.LessonInfo("short", "Short", 6.0, 120.0, 0.0, [], False, "", "0" * 16)
READY = playback.opened(protocol.Playback(time=0.0, lesson="", loop=True), LESSON, 0.0)
LOOPING = playback.played(READY, LESSON, 0.0, "")


def heartbeat(clock=LOOPING, lesson=LESSON):
    roll = Roll(protocol.Station("run", "east", 0), [], [], False)
    plan = Plan((1, "run"), "studio", "menu", True, {}, False, "", clock, lesson)
    return protocol.encode(Heartbeat(VERSION, "east", roll, plan, [], None, []))


@pytest.mark.parametrize(
    "wrong",
    [
        {"clock": replace(LOOPING, speed=0.0)},
        {"clock": replace(LOOPING, time=float("nan"))},
        {"clock": replace(LOOPING, end=-9.0)},
        {"lesson": replace(LESSON, tempo=0.0)},
        {"lesson": None},
    ],
)
def test_a_plan_that_would_stop_the_rooms_clock_is_not_taken_up(wrong):
    assert read_heartbeat(heartbeat()).plan.playback == LOOPING
    with pytest.raises(msgspec.DecodeError, match="impossible"):
        read_heartbeat(heartbeat(**wrong))


def test_a_record_that_could_never_be_stored_does_not_hold_up_the_rest():
    with pytest.raises(msgspec.DecodeError, match="impossible"):
        read_record(protocol.encode(Filed("east", Attempt("../x"), None, [], [], [])))


def test_a_loop_from_before_the_brokers_clock_was_set_is_caught_up_with_at_once():
    length, rounds = 0.6 + 2 + 6, 200_000_000
    later = playback.advanced(LOOPING, LESSON, rounds * length + 1)
    assert (later.round - LOOPING.round, later.time) == (rounds, pytest.approx(rounds * length, abs=0.01))
