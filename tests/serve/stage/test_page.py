"""The stage on a screen, in a real browser against the real server."""

import itertools
import re

import numpy as np

from vr_bridge.body.frame import Frame
from vr_bridge.capture.live import Live
from vr_bridge.capture.watch import Watch
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.serve.listener import listen
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server

HOSTILE = "<img src=x onerror=alert(1)>"


def highest_skin(picture):
    """The first row, below the controls, with her skin in it. The club has nothing of that colour."""
    red, green, blue = np.moveaxis(picture[:, 150:330], -1, 0)
    rows = np.flatnonzero(((red > 120) & (green > 0.55 * red) & (blue < 0.85 * green)).sum(1) > 1)
    return rows[0] if len(rows) else len(picture)


def test_the_figure_follows_video_obeys_a_gesture_and_a_restarted_server_is_rejoined(
    on_stage, start, feed, studio, waving, posed
):
    filmed = [posed()]
    times = (frame / 15 for frame in itertools.count())
    frames = (Frame.from_bgr(studio.shoot(filmed, time % filmed[0].times[-1]), time) for time in times)
    video = LiveFeed(Watch(Live(frames, "a drawn dancer")), Settings())
    with listen(0) as listener, Server(listener, SceneFiles("club"), video) as server:
        stage = on_stage(server, viewport={"width": 480, "height": 400})
        stage.expect("#link").to_contain_text("1 dancer")
        stage.page.evaluate("document.querySelector('header').style.opacity = 0")
        stage.frames(5)
        face = highest_skin(stage.photograph())
        assert 60 < face < 130
        filmed[0] = posed("wave_both", 0.5)
        stage.soon(lambda picture: highest_skin(picture) < face - 8)
        filmed[0] = waving
        stage.expect("#view").to_contain_text("Side")
        stage.expect("#command").to_contain_text("WaveChange view")
        stage.click("Dancing")
        stage.expect(".cue").to_have_text(["Cross overheadholdPause"])
    stage.expect("#notices").to_contain_text("The server was stopped.")

    start("playground", port=server.port)
    stage.expect("#notices").to_be_empty()
    stage.expect(".cue").to_have_count(13)
    feed.show("spin")
    stage.expect("[data-gesture=spin]").to_have_attribute("data-made", "Right · 90%")


def test_a_paired_phone_claims_her_body_among_several_and_her_name_stays_text(on_stage, start, feed, posed, fetch):
    feed.dance(posed(at=(-1, 0, 0)), posed(at=(1, 0, 0)))
    server = start(settings=Settings(people=2), lan=True)
    stage = on_stage(server, link=fetch(server, "/api/invitations/dancer").json["link"])
    stage.expect("#link").to_contain_text("2 dancers")
    loaded = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
    assert 100_000 < stage.page.evaluate(loaded) < 1_000_000

    stage.page.fill("#name", HOSTILE)
    stage.click("Next")
    stage.expect("#card").to_contain_text("Which one is you?")
    stage.hears("hand")
    while prompt := stage.page.text_content("#card"):
        stage.frames(8)  # a hand that is up at once was not raised for the prompt
        if asked := re.search("left|right", prompt):
            feed.gesture("raise_hand", dancer=2, side=asked[0])
        stage.expect("#card").not_to_have_text(prompt)
    stage.expect(".tag .name").to_have_text([HOSTILE])
    stage.expect("img[src=x]").to_have_count(0)

    stage.click("Close")
    stage.expect("#scenes").to_be_hidden()

    feed.gesture("kick", dancer=1)
    feed.gesture("wave", dancer=2)
    stage.expect("#view").to_have_text("Side · 100%")


def test_the_stage_shows_the_code_that_pairs_a_phone_until_one_has_come(on_stage, start, browse, fetch):
    server = start(lan=True)
    stage = on_stage(server, link=f"{server.url}#invite=camera")
    invitation = fetch(server, "/api/invitations/camera").json
    stage.expect("#invite-code").to_have_text(invitation["code"])
    stage.expect("#invite-qr").to_have_attribute("src", invitation["qr"])
    browse().goto(invitation["link"])
    stage.expect("#invite").to_be_hidden()
