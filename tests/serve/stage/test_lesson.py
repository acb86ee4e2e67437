"""A lesson on the stage, run by gestures."""

from dataclasses import replace

from vr_bridge.formats.lesson import read_lesson, shipped_lessons
from vr_bridge.store.lessons import add_lesson

LOUDSPEAKER = """
window.played = { music: 0, notes: [] };
const startMusic = AudioBufferSourceNode.prototype.start, startNote = OscillatorNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (at) {
  if (this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.02)) played.music++;
  startMusic.call(this, at);
};
OscillatorNode.prototype.start = function (at) {
  played.notes.push(this.frequency.value);
  startNote.call(this, at);
};
"""
CLICKS = "played.notes.filter((hertz) => hertz === 1320).length"


def test_she_dances_to_the_music_hears_her_result_and_watches_her_replay(
    on_stage, server, feed, posed, desk, short_lesson
):
    lesson = replace(short_lesson, music=read_lesson(shipped_lessons()["first-steps"]).music)
    add_lesson(lesson)
    feed.dance(posed())
    stage = on_stage(server, LOUDSPEAKER)
    stage.dance_as("Dancer")
    stage.click("Dance on this screen")

    feed.gesture("swipe_left")
    stage.expect("#card").to_contain_text("of 3")
    stage.click("Short")
    stage.expect("#view").to_contain_text("Mirror" if lesson.mirrored else "Behind")
    feed.gesture("kick")
    stage.expect("#card").to_contain_text("Arms · 100% speed")

    feed.gesture("raise_hand")
    playback = desk.sees("playback", phase="playing")
    feed.dance(lesson.motion, start=playback["time"] - playback["position"], loop=False)
    stage.hears("You scored")
    stage.expect("#card").to_contain_text("Shape")
    assert int(stage.page.text_content("#card output")) == round(desk.sees("result")["score"])
    assert stage.page.evaluate("played.music") > 0
    assert 0 < stage.page.evaluate(CLICKS) <= 4

    with stage.page.expect_response("**/attempts/*/motion") as fetched:
        stage.click("Replay")
    assert fetched.value.ok
    stage.expect("#card").to_contain_text("Shape")
    stage.click("Next section")
    stage.expect("#card .bars li").to_have_count(1)

    stage.page.evaluate("played.notes = []")
    stage.click("Clap along")
    stage.expect("#card").to_contain_text("Hear four clicks")
    stage.until(f"() => {CLICKS} > 0")
    stage.page.evaluate("backstage.said = []")
    desk.ask("stop")
    stage.hears("The clap-along was stopped.")
    stage.frames(5)
    assert stage.page.evaluate("backstage.said") == ["The clap-along was stopped."]  # and nothing cuts it short
