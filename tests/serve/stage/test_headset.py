"""The stage in Cardboard and in an emulated WebXR headset."""

import os
from pathlib import Path

import numpy as np
import pytest

from vr_bridge.body.motion import Motion

EMULATOR = Path(__file__).parents[3] / "web_client/node_modules/iwer/build/iwer.min.js"
QUEST = """
window.quest = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true });
quest.installRuntime({ forceInstall: true });
"""
IPHONE = """
window.asked = [];
const answers = ["denied", "granted"];
DeviceOrientationEvent.requestPermission = async () => (asked.push("motion"), answers.shift());
navigator.wakeLock.request = async (kind) =>
  asked.includes(kind) || window.event?.type === "click" ? asked.push(kind) : Promise.reject(new Error("not in a tap"));
delete Element.prototype.requestFullscreen;
delete CanvasRenderingContext2D.prototype.reset;
window.orientation = 90;
Object.defineProperty(screen.orientation, "angle", { value: 270 }); // as iOS 16.4 has it
"""
HIDE = "Object.defineProperty(document, 'hidden', { value: true, configurable: true })"
TELL = "document.dispatchEvent(new Event('visibilitychange'))"
WIDE = {"viewport": {"width": 640, "height": 300}, "screen": {"width": 844, "height": 390}}


def seen_at(stage):
    """The column at which each eye has the middle of her top."""
    stage.frames(5)
    halves = np.hsplit(stage.shirt(), 2)
    assert all(half.sum() > 15 for half in halves)
    return np.array([np.median(np.nonzero(half)[1]) for half in halves])


def test_a_webxr_headset_gets_two_eyes_that_follow_her_head(on_stage, server, feed, posed, desk):
    if not EMULATOR.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("In web_client/, run: npm install")
    feed.dance(posed())
    stage = on_stage(server, EMULATOR.read_text(), QUEST, **WIDE)
    stage.dance_as("Dancer")
    stage.click("Enter VR")
    stage.reads("Change view Wave")
    stage.lines_up()
    feed.gesture("wave")
    desk.sees("command", name="change_view")
    desk.ask("say", text="Lovely")
    stage.hears("Lovely")  # so the command has come too
    left, right = ahead = seen_at(stage)
    assert 140 < right < left < 180

    stage.page.evaluate("quest.quaternion.set(0, Math.sin(0.15), 0, Math.cos(0.15))")
    assert (seen_at(stage) > ahead + 25).all()

    stage.page.evaluate(f"{HIDE}, {TELL}")  # a browser may hide the page behind the headset's view
    feed.gesture("raise_hand")
    stage.reads("Pause Cross overhead")
    stage.expect("#notices").not_to_contain_text("Paused")
    stage.page.evaluate("delete document.hidden, quest.activeSession.end()")
    stage.expect("#states [aria-pressed=true]").to_have_text("Paused")


def test_cardboard_asks_for_motion_follows_the_phone_and_keeps_her_safe_without_hands(
    on_stage, server, feed, posed, desk
):
    feed.dance(posed())
    stage = on_stage(server, IPHONE, has_touch=True, **WIDE)
    phone = stage.page.context.new_cdp_session(stage.page)

    def hold(left=0, down=0):
        angles = {"alpha": 130 + left, "beta": 0, "gamma": down - 90}  # sideways, with its top to the left
        phone.send("DeviceOrientation.setDeviceOrientationOverride", angles)

    def look(**angles):
        stage.page.evaluate("window.sensed = false, addEventListener('deviceorientation', () => (sensed = true))")
        hold(**angles)
        stage.until("() => sensed")

    hold()
    stage.dance_as("Dancer")
    stage.click("Use a Cardboard viewer")
    stage.expect("#guide-problem").to_contain_text("allow motion access")
    stage.click("Use a Cardboard viewer")
    stage.reads("Raise one hand")
    assert {"motion", "screen"} <= set(stage.page.evaluate("asked"))
    stage.lines_up()

    look(left=23, down=25)  # at the first tile
    desk.sees("command", name="change_view")
    look()
    desk.ask("say", text="Softer knees")
    stage.reads("Your instructor: Softer knees")
    stage.hears("Softer knees")
    ahead = seen_at(stage)
    lenses_apart = 64 / 0.163  # pixels; she is near, so her two pictures are a little closer together
    assert 2 < lenses_apart - (320 + ahead[1] - ahead[0]) < 12
    look(left=15)
    assert (seen_at(stage) > ahead + 25).all()

    feed.gesture("raise_hand")
    desk.sees("state", state="dancing")
    stage.page.evaluate(f"{HIDE}, {TELL}")
    desk.sees("state", state="paused")
    stage.page.evaluate(f"delete document.hidden, {TELL}")
    stage.reads("Paused, as the headset was off.")

    feed.gesture("raise_hand")
    desk.sees("state", state="dancing")
    feed.dance(posed(at=(1.3, 0, 0)))
    stage.reads("Stop. You are outside")
    stage.hears("It is on your right.")
    desk.sees("state", state="paused")

    stage.page.evaluate("backstage.said = []")
    feed.send = lambda *_, **__: None  # the camera or the Wi-Fi stalls
    stage.hears("Stand still")


def test_the_guide_checks_the_camera_and_keeps_the_floor_that_she_walks(on_stage, server, feed, posed, desk):
    feed.dance(posed("cross_overhead", 0.5))
    stage = on_stage(server, has_touch=True)
    stage.dance_as("Dancer")
    stage.click("Camera")
    stage.expect("#guide .passed").to_have_count(4)
    stage.page.check("#upper-body", force=True)
    stage.expect("#check-feet").to_be_hidden()

    turns = np.linspace(0, 2 * np.pi, 60)
    round_the_room = np.stack([np.sin(turns), 0 * turns, np.cos(turns)], -1)[:, None]
    standing = posed()
    feed.dance(Motion(turns / 3, standing.positions[:1] + round_the_room, standing.rotations[[0] * 60]))
    stage.click("Floor")
    stage.click("Walk the edge")
    stage.hears("Your safe floor is marked.")

    stage.page.reload()
    stage.expect("#link").to_contain_text("Dancer")
    while not (profile := desk.sees("profile", upper_body=True))["boundary"]:
        pass
    assert np.allclose(np.hypot(*np.transpose(profile["boundary"])), 1, atol=0.05)
    assert np.ptp(profile["boundary"], axis=0).min() > 1.8


def test_a_hand_that_goes_up_while_she_gets_ready_leaves_her_in_the_menu(on_stage, server, feed, posed, desk):
    feed.dance(posed())
    stage = on_stage(server)
    stage.dance_as("Dancer")
    stage.expect("#enter-cardboard").to_be_hidden()  # on a laptop
    for gesture, command in ("raise_hand", "dance"), ("swipe_left", "next_lesson"):
        feed.gesture(gesture)
        desk.sees("command", name=command)
        desk.sees("state", state="menu")
