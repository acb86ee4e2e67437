"""The components against the real server. harness/StreamTests.cs holds the other half of each test."""

import threading
import time
from dataclasses import replace

import msgpack
import pytest
from websockets.sync.server import serve

from vr_bridge.body.skeleton import WRISTS
from vr_bridge.body.stream import Gesture
from vr_bridge.capture.video import Video
from vr_bridge.pipeline.pipeline import Pipeline
from vr_bridge.pipeline.result import Dancer


@pytest.fixture(scope="session")
def seen(request):
    """What the pipeline makes of each frame of the mannequin's wave. No frame is dropped, however slow the machine."""
    with Video(request.getfixturevalue("wave_video")) as video, Pipeline() as pipeline:
        return [dancer for result in [*map(pipeline.step, video), pipeline.finish()] for dancer in result.dancers]


@pytest.fixture
def imitate(opened):
    """`imitate(*messages)` is the port of a server that sends these to each client, and then waits."""

    def imitate(*messages, **options):
        def attend(client):
            for message in messages:
                client.send(message)
            for _ in client:
                pass

        server = opened(serve(attend, "127.0.0.1", 0, **options))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return server.socket.getsockname()[1]

    return imitate


def test_three_rigs_follow_a_video_and_a_wave_fires_once_across_drops(csharp, request, feed, relay):
    seen = request.getfixturevalue("seen")
    raised = max((dancer for dancer in seen if dancer.pose), key=lambda dancer: dancer.pose.positions[WRISTS, 1].max())

    def send(dancer):
        now = time.perf_counter()
        gestures = tuple(replace(gesture, time=now) for gesture in dancer.gestures)
        feed.send(replace(dancer, pose=dancer.pose and replace(dancer.pose, time=now), gestures=gestures), at=now)

    def film():
        for dancer in seen:
            send(dancer)
            time.sleep(1 / 30)

    def hold():
        send(replace(raised, gestures=()))
        return " ".join(map(str, raised.pose.positions.ravel()))

    def wave(ago=0.0):
        time.sleep(1.1 if ago else 0)  # past the command's cooldown
        feed.send(Dancer(1, gestures=(Gesture(time.perf_counter() - ago, "wave", 0.9, "right"),)))

    filming = threading.Thread(target=film)
    cues = {"film": filming.start, "filming": filming.is_alive, "raise": hold, "cut": relay.cut, "mend": relay.mend}
    csharp(
        "StreamTests.RigsFollowAVideoAndItsWaveFiresOnce",
        relay.port,
        relay.link,
        wave=wave,
        old_wave=lambda: wave(5),
        **cues,
    )


def test_controls_reach_the_server_and_the_clocks_agree(csharp, server, feed, waving):
    cues = {"now": time.perf_counter, "dance": lambda: feed.dance(waving)}
    csharp("StreamTests.ControlsReachTheServerAndARefusalComesBack", server.port, **cues)


def test_a_silent_or_restarted_server_is_rejoined(csharp, start, feed, relay, waving):
    feeds = [feed]

    def restart():
        feeds.append(type(feed)())
        relay.target = start(feed=feeds[-1], lan=True).port
        relay.cut()
        relay.mend()

    cues = {"dance": lambda: feeds[-1].dance(waving), "freeze": relay.freeze, "restart": restart}
    csharp("StreamTests.ASilentOrRestartedServerIsRejoined", relay.port, relay.link, **cues)


def test_a_reconnection_neither_renames_her_nor_says_that_she_is_back(csharp, secure, feed, relay, waving):
    feed.dance(waving[:1])
    name = "StreamTests.AClaimKeepsItsNameAndItsAbsenceAcrossADrop"
    csharp(name, relay.port, relay.link, secure.port, cut=relay.cut, mend=relay.mend)


@pytest.mark.parametrize("runtime", ["mono"], indirect=True)
@pytest.mark.parametrize(
    "name",
    [
        "ARefusedNameStillGetsABody",
        "AScriptThatHidesOurMessagesWorksOrIsToldWhy",
        "AnAvatarIsMeasuredOnceAndNeverCulled",
        "AViewIsCentredWhenItsHeadsetFindsItself",
    ],
)
def test_a_component_copes(csharp, server, feed, waving, name):
    feed.dance(waving[:1])
    csharp(f"StreamTests.{name}", server.port)


def test_leaving_play_mode_leaves_nothing_behind(csharp, server, feed, waving):
    cues = {"dance_two": lambda: feed.dance(waving, waving), "clients": lambda: len(server.station.clients.connections)}
    csharp("StreamTests.LeavingPlayModeLeavesNothingAndEnteringStartsAfresh", server.port, **cues)


@pytest.mark.parametrize("runtime", ["mono"], indirect=True)  # Unity's sockets; those of .NET allocate while they wait
def test_a_playing_stage_allocates_nothing(csharp, server, feed, waving):
    csharp("StreamTests.APlayingStageAllocatesNothingOnEitherThread", server.port, dance=lambda: feed.dance(waving))


def test_another_version_of_the_protocol_gets_a_clear_error(csharp, imitate):
    port = imitate(msgpack.packb({"type": "hello", "scene": "of another shape", "protocol": 2}))
    csharp("StreamTests.WhatAStrangerSendsIsExplained", port, "protocol 2, and this client 1. Update the vr-bridge")


def test_another_program_on_the_port_gets_a_clear_error(csharp, imitate):
    port = imitate(process_request=lambda client, _: client.respond(200, "A home page"))
    csharp("StreamTests.WhatAStrangerSendsIsExplained", port, "HTTP 200. Is that vr-bridge?")


def test_unknown_messages_are_ignored_and_one_in_pieces_is_read_whole(csharp, imitate):
    hello = {"type": "hello", "time": 0, "protocol": 1, "run": "r", "seq": 0, "resumed": False, "colour": [1, 2]}
    wave = msgpack.packb({"x": "x" * 70_000, "type": "gesture", "time": 60, "seq": 2, "name": "wave", "side": "left"})
    unknown = msgpack.packb({"type": "fireworks", "seq": 1, "name": {"of": "another type"}})
    port = imitate(msgpack.packb(hello), unknown, "text", b"\xc1", [wave[:3], wave[3:200], wave[200:]])
    csharp("StreamTests.WhatANewerServerAddsIsIgnored", port)
