"""`vr-bridge teach` beside a running server."""

import pytest

from vr_bridge.room import drills
from vr_bridge.store.gestures import load_taught


@pytest.fixture
def teach(bridge, server, monkeypatch):
    monkeypatch.setattr(drills, "_FIRST_COUNT", 0.1)
    return lambda: bridge("teach", "hello", "--port", server.port, "--examples", 1, "--seconds", 2)


def test_the_stage_counts_her_in_and_the_gesture_is_kept(teach, server, feed, visit, waving):
    stage = visit(server, max_queue=None)
    feed.dance(waving)
    outcome = teach()
    assert (outcome.code, outcome.out) == (0, "Taught hello.\n")
    assert "Go!" in outcome.err
    assert "Warning: With fewer than three" in outcome.err
    assert [stage.until("teaching")["phase"] for _ in range(2)] == ["counting", "recording"]
    assert [gesture.name for gesture in load_taught()] == ["hello"]


def test_standing_still_teaches_nothing(teach, feed, waving):
    feed.dance(waving[:2])
    assert (teach().code, len(load_taught())) == (1, 0)
