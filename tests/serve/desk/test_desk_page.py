"""The desk in a real browser, against the real server. The mannequins' poses go in ready-made, as a camera's would."""

import csv
import io
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets import ConnectionClosed

from vr_bridge.formats.fitted import write_fitted
from vr_bridge.formats.motion import write_motion
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.pipeline.settings import Settings
from vr_bridge.store.lessons import load_lesson
from vr_bridge.store.models import grader_path
from vr_bridge.store.people import list_people

HOSTILE = "<img src=x onerror=go()>"
LATE = 0.25  # s
EAR = """
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (at) {
  window.heard ||= this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01);
  start.call(this, at);
};
"""
WINDOW = {"width": 1200, "height": 800}


@pytest.fixture
def server(start):
    return start(settings=Settings(people=2))


@pytest.fixture
def desk(browse, server):
    page = browse(viewport=WINDOW)
    page.add_init_script(EAR)
    page.goto(f"{server.url}desk")
    return page


def beside(motion, x, wait=0.0):
    """The same dance to one side, begun after a wait."""
    held = motion[np.r_[0, 0 : len(motion)]]
    times = np.r_[0, motion.times - motion.times[0] + wait + 1e-3]
    return replace(held, times=times, positions=held.positions + np.array([x, 0, 0]))


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def menu(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, level=1)).to_be_visible()


def downloaded(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("link", name=name).click()
    return waiting.value.path().read_text("utf-8-sig")


def red(canvas):
    """How many pixels have the colour of a wrong limb."""
    picture = cv2.imdecode(np.frombuffer(canvas.screenshot(), np.uint8), cv2.IMREAD_COLOR).astype(int)
    middle = picture[:, picture.shape[1] // 3 : -picture.shape[1] // 3]
    return (np.abs(middle - (0x6C, 0x5D, 0xFF)).max(2) < 8).sum()


def test_a_whole_class_from_making_the_lesson_to_the_report(desk, server, feed, visit, routine, tmp_path):
    write_motion(tmp_path / "Tuesday.bvh", routine)
    menu(desk, "Lessons")
    button(desk, "New lesson").click()
    desk.get_by_label("A video of one dancer").set_input_files(tmp_path / "Tuesday.bvh")
    button(desk, "Make the lesson").click()
    desk.get_by_label("Name of section 1").fill("Opening")
    desk.get_by_label("Tempo", exact=True).fill("150")
    button(desk, "Save").click()
    button(desk, "Open in class").click()
    expect(button(desk.get_by_role("region", name="Lesson"), "Opening")).to_be_visible()

    teacher = load_lesson("tuesday").motion
    feed.dance(beside(teacher[:1], 1), beside(teacher[:1], -1))
    cards = desk.get_by_role("article")
    expect(cards).to_have_count(2)
    enter(cards.last.get_by_label("Name"), "Ana")
    expect(cards.last).to_have_accessible_name("Ana")
    enter(cards.first.get_by_label("Name"), "ana")
    button(desk.get_by_role("dialog", name="Dancer 2 is Ana already"), "Move the name here").click()
    expect(cards.first).to_have_accessible_name("Ana")
    enter(cards.last.get_by_label("Name"), HOSTILE)
    expect(cards.last).to_have_accessible_name(HOSTILE)
    feed.gesture("spin", dancer=2)
    expect(cards.last).to_contain_text("Spin")
    desk.get_by_label("Music plays from").select_option(label="This desk")
    desk.get_by_role("switch", name="Lock gestures").click()
    expect(desk.get_by_role("switch", name="Lock gestures")).to_be_checked()

    listener = visit(server)
    listener.ask("subscribe", types=["playback"])
    button(desk, "Start").click()
    while (playback := listener.until("playback"))["phase"] != "playing":
        pass
    cue = playback["time"] + playback["cue"] - playback["position"]
    feed.dance(beside(teacher, 1), beside(teacher, -1, LATE), start=cue, loop=False)
    expect(cards.first.get_by_role("link")).to_contain_text("On time")
    expect(cards.last.get_by_role("link")).to_contain_text(re.compile(r"2[1-9]0 ms late"))

    assert desk.evaluate("window.heard")

    cards.last.get_by_role("link").click()
    expect(desk.get_by_role("region", name="Result")).to_contain_text("late")
    desk.get_by_label("Note", exact=True).fill("=Listen for the beat")
    enter(desk.get_by_label("Your mark"), "55")
    menu(desk, "Review")
    expect(desk.get_by_role("region", name="Where the class goes wrong")).to_contain_text("Opening (timing)")
    expect(desk.get_by_role("row", name="Listen for the beat")).to_contain_text("55")

    lines = {line["dancer"]: line for line in csv.DictReader(io.StringIO(downloaded(desk, "Download CSV")))}
    good, late = lines["Ana"], lines[HOSTILE]
    assert float(good["score"]) > 90 and float(late["timing"]) < float(good["timing"]) - 20 < float(late["shape"])
    assert (late["note"], float(late["late_ms"])) == ("'=Listen for the beat", pytest.approx(1000 * LATE, abs=35))
    (tmp_path / "report.html").write_text(downloaded(desk, "Download report"), "utf-8")
    desk.goto("about:blank")
    desk.set_content((tmp_path / "report.html").read_text("utf-8"))
    expect(desk.locator("article h3")).to_have_text([HOSTILE, "Ana"])
    expect(desk.locator("article").first).to_contain_text("=Listen for the beat")


def test_a_replay_colours_the_wrong_limb_and_a_dancer_is_filed_and_deleted(keep, routine, lesson, desk):
    keep(routine, "", lesson, style={"idle_left_arm": (0, 3)})
    menu(desk, "Review")
    enter(desk.get_by_role("region", name="Whose are these?").get_by_label("Danced by"), "Ana")
    expect(desk.get_by_role("region", name="Whose are these?")).to_be_hidden()
    desk.get_by_role("link", name="Replay", exact=True).click()
    figure, scrubber = desk.get_by_label("The replay"), desk.get_by_label("Position")
    scrubber.fill("1.3")
    expect(desk.locator(".caption")).to_contain_text("Left arm")
    assert red(figure) > 100
    scrubber.fill("5")
    expect(desk.locator(".caption")).to_contain_text("Disco")
    assert red(figure) == 0
    desk.get_by_label("Note", exact=True).fill("Typed, and then Back")
    desk.go_back()
    expect(desk.get_by_role("row", name="Typed, and then Back")).to_be_visible()

    menu(desk, "Dancers")
    desk.get_by_role("link", name="Ana").click()
    with desk.expect_download() as report:
        desk.get_by_role("link", name="Download report").click()
    assert re.fullmatch(r"Ana \S+ report.html", report.value.suggested_filename)
    button(desk, "Beginner").click()
    expect(button(desk, "Beginner")).to_have_attribute("aria-pressed", "true")
    button(desk, "Delete").click()
    button(desk.get_by_role("dialog"), "Delete").click()
    expect(desk.get_by_text("Nobody has a name yet")).to_be_visible()
    assert not list_people()


def test_one_headset_gets_a_message_has_a_limb_left_out_and_is_revoked(browse, start, feed, visit):
    server, desk = start(lan=True), browse(viewport=WINDOW)
    desk.goto(f"{server.url}desk")
    feed.dance(Choreography().wait(1).take().motion)
    _, token = server.station.lan.devices.admit("Her phone", "dancer")
    headset = visit(server, additional_headers={"Authorization": f"Bearer {token}"}, max_queue=None)
    headset.ask("claim_body", name="Ana")
    headset.ask("subscribe", types=["said", "profile"])
    card = desk.get_by_role("article", name="Ana")
    expect(card).to_contain_text("Headset on")
    button(card, "Settings and message").click()
    enter(desk.get_by_placeholder("Message to her headset"), "Higher!")
    while headset.until("said")["text"] != "Higher!":
        pass
    button(desk, "Left leg").click()
    while headset.until("profile")["left_out"] != ["left_leg"]:
        pass
    desk.keyboard.press("Escape")
    menu(desk, "Devices")
    expect(desk.get_by_alt_text("A code to scan")).to_be_visible()
    button(desk, "Revoke").click()
    button(desk.get_by_role("dialog"), "Revoke").click()
    with pytest.raises(ConnectionClosed):
        headset.until("nothing more")


def test_a_graders_labels_are_not_offered_as_steps(keep, routine, desk):
    for label in ("correct", "incorrect", "rumba", "mambo") * 2:
        keep(routine[:9], label=label)
    write_fitted(grader_path("Squat"), "grader", {"labels": ["correct", "incorrect"]})
    menu(desk, "Examples")
    button(desk, "Names of moves").click()
    expect(desk.get_by_role("checkbox", checked=True)).to_have_count(2)
    expect(desk.get_by_role("checkbox", name="rumba")).to_be_checked()


def test_messages_show_in_a_browser_that_has_no_popovers(keep, routine, lesson, browse, server):
    desk = browse(viewport=WINDOW)
    desk.add_init_script("delete HTMLElement.prototype.togglePopover")
    desk.goto(f"{server.url}desk#/attempts/{keep(routine, 'Ana', lesson)}")
    enter(desk.get_by_label("Your mark"), "200")
    expect(desk.get_by_text("A mark is a number from 0 to 100.")).to_be_in_viewport()


def test_attempts_that_were_danced_side_by_side_cannot_all_get_one_name(keep, routine, lesson, desk):
    for dancer in ("run-1", "run-1", "run-1", "run-2"):
        keep(routine, "", lesson, dancer=dancer)
    menu(desk, "Review")
    unfiled = desk.get_by_role("region", name="Whose are these?")
    expect(unfiled).to_contain_text("Dancer 2")
    expect(unfiled.get_by_label("All danced by")).to_be_hidden()
    enter(unfiled.get_by_label("Danced by").first, "Bea")
    enter(unfiled.get_by_label("All danced by"), "Ana")
    expect(unfiled).to_be_hidden()
