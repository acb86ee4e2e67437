import shutil
from dataclasses import replace

import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.body.skeleton import REST, WRISTS
from vr_bridge.errors import BridgeError
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.pipeline.result import Dancer
from vr_bridge.store import takes
from vr_bridge.store.attempts import list_attempts, on_lesson_clock, update_attempt
from vr_bridge.store.gestures import load_taught
from vr_bridge.store.lessons import load_edition
from vr_bridge.store.people import Person, forget_person, list_people, rename_person

ANA, BEA = Person("Ana").id, Person("Bea").id
ROUND = 10  # s for the count-in, the lesson and the result


@pytest.fixture
def home(rehearse, short_lesson):
    play = rehearse(solo=True).offer(short_lesson, replace(short_lesson, title="Other"))
    play.enter(1)
    play.phone = play.headset("phone", 1, "Ana")
    return play


@pytest.fixture
def studio(rehearse, short_lesson):
    """Ana has a headset and Bea has none. The class's lesson is ready."""
    play = rehearse().offer(short_lesson)
    play.enter(1, 2)
    play.phone, play.desk = play.headset("phone", 1, "Ana"), play.join(device="desk")
    play.ask(play.desk, protocol.NameDancer(dancer=play.name(2), name="Bea"))
    play.ask(play.desk, protocol.ChooseLesson(lesson="short"))
    return play


def start(play, **practise):
    client = getattr(play, "desk", play.phone)
    if not play.playback(1):
        play.ask(client, protocol.ChooseLesson(lesson="short"))
    play.ask(client, protocol.Practise(**practise))
    play.ask(client, protocol.Play())


def filed():
    return sorted((attempt.dancer[-1], attempt.person, attempt.guess) for attempt in list_attempts())


def test_alone_she_runs_a_whole_lesson_by_gestures(home):
    home.gesture("swipe_left")
    assert (home.state(1), home.playback(1).lesson, home.playback(1).phase) == ("lesson", "short", "ready")
    home.gesture("raise_hand")
    playback = home.playback(1)
    assert (home.state(1), playback.music, playback.counts) == ("dancing", "phone", 4) and playback.position < -2
    home.wait(5)
    assert home.read(home.phone, "score")[0]["score"] > 80
    home.wait(ROUND - 5)
    result, progress = home.read(home.phone, "result", "progress")
    assert (home.state(1), result["name"]) == ("result", "Ana") and result["score"] > 85
    assert [(each["id"], each["score"]) for each in progress["attempts"]] == [(result["attempt"], result["score"])]
    home.gesture("wave_both")
    assert home.playback(1).replay == result["attempt"]
    home.wait(ROUND)
    home.gesture("clap")
    assert (home.state(1), [attempt.ending for attempt in list_attempts(ANA)]) == ("menu", ["finished"])


def test_gestures_choose_the_lesson_the_section_the_speed_and_the_loop(home):
    for gesture in ("swipe_right", "swipe_left", "kick", "kick", "squat", "squat", "jump", "spin"):
        home.gesture(gesture)
    playback = home.playback(1)
    assert (playback.lesson, playback.start, playback.end, playback.speed, playback.loop) == ("short", 3, 6, 0.9, True)


@pytest.mark.parametrize("last", ["kick", "raise_hand"])
def test_the_last_step_or_pose_of_the_dance_is_not_taken_for_a_command(home, last):
    start(home)
    home.wait(8.8)
    home.wait(0.1, {1: (last, "left")})
    assert home.state(1) == "result"


def test_each_round_of_a_slow_loop_is_an_attempt_and_keeps_exact_time(home):
    start(home, section=1, speed=0.5, loop=True)
    first = home.playback(1)
    home.wait(23)
    assert home.playback(1).time == pytest.approx(first.time + 2 * (0.6 + 4 + 6))
    assert [(a.section, a.speed, a.ending, a.score > 85) for a in list_attempts()] == [(1, 0.5, "finished", True)] * 2


@pytest.mark.parametrize("cause", ["gesture", "lost", "away"])
def test_a_pause_goes_on_from_the_last_beat_and_costs_her_nothing(home, cause):
    start(home)
    home.wait(5.3)
    if cause == "lost":
        home.cast[1] = None
    elif cause == "away":
        home.ask(home.phone, protocol.Away(away=True))
    home.wait(3, {1: ("cross_overhead", "both")} if cause == "gesture" else None)
    paused = home.playback(1)
    assert (paused.phase, home.state(1), paused.position) == ("paused", "lesson", 3 if cause == "lost" else 2.5)
    home.enter(1)
    home.ask(home.phone, protocol.Away(away=False))
    home.gesture("raise_hand")
    home.wait(ROUND)
    (attempt,) = list_attempts()
    assert (len(attempt.plays), attempt.ending) == (2, "finished") and attempt.score > 80
    assert np.diff(on_lesson_clock(attempt).times).max() < 0.15


def test_giving_up_is_kept_and_counts_against_her_but_a_false_start_is_not_kept(home):
    for seconds in (3, 5):
        start(home)
        home.wait(seconds)
        home.ask(home.phone, protocol.Stop())
        home.wait(2)
    (attempt,) = list_attempts()
    assert (attempt.ending, attempt.plays[-1].end) == ("stopped", 6)
    assert [path.stem for path in takes.take_path(attempt.id).parent.iterdir()] == [attempt.id]


def test_a_class_needs_no_headsets_and_only_the_instructor_sees_everybodys_results(studio):
    watcher, speaker = studio.join("watcher", "w"), studio.join("dancer", "speaker")
    studio.ask(studio.desk, protocol.SetMusic(device="speaker"))
    start(studio)
    assert studio.playback(1).music == "speaker"
    studio.wait(ROUND)
    clients = studio.desk, studio.phone, watcher, speaker
    seen = [{m["dancer"][-1] for m in studio.read(c, "result", "score", "progress")} for c in clients]
    assert seen == [{"1", "2"}, {"1"}, set(), set()]
    assert filed() == [("1", ANA, ""), ("2", BEA, "")]


def test_in_a_class_she_can_sit_out_and_rejoin_but_not_lead(studio):
    studio.gesture("raise_hand")
    assert studio.read(studio.phone, "said")[0]["text"] == "Your instructor is leading this lesson."
    start(studio)
    playback = studio.playback(2)
    studio.gesture("cross_overhead")
    assert [studio.state(1), studio.state(2)] == ["paused", "dancing"]
    studio.gesture("raise_hand")
    assert studio.state(1) == "dancing" and studio.playback(1) == studio.playback(2) == playback
    studio.wait(6)
    assert [list_attempts(person)[0].ending for person in (ANA, BEA)] == ["stopped", "finished"]


def test_pausing_the_class_pauses_everybody_and_stopping_it_is_held_against_nobody(studio):
    start(studio)
    studio.wait(6)
    studio.ask(studio.desk, protocol.Pause())
    assert studio.read(studio.phone, "state")[-1]["cause"] == "instructor"
    studio.ask(studio.desk, protocol.Stop())
    studio.wait(2)
    assert [(a.ending, round(a.plays[-1].end)) for a in list_attempts()] == [("stopped", 3)] * 2


def test_with_no_class_lesson_each_headset_runs_her_own(studio):
    studio.ask(studio.desk, protocol.ChooseLesson(lesson=""))
    for dancer in (1, 2):
        studio.gesture("swipe_left", dancer)
    studio.gesture("raise_hand")
    assert (studio.playback(1).dancer, studio.playback(1).music, studio.state(2)) == (studio.name(1), "phone", "menu")
    studio.wait(ROUND)
    assert filed() == [("1", ANA, "")]


def test_after_the_class_she_can_watch_her_own_attempt_and_is_back_for_the_next(studio):
    start(studio)
    studio.wait(ROUND)
    with pytest.raises(BridgeError, match="no such attempt"):
        studio.ask(studio.phone, protocol.Replay(attempt=list_attempts(BEA)[0].id))
    studio.ask(studio.phone, protocol.Replay())
    assert (studio.playback(1).replay, studio.playback(2).phase) == (list_attempts(ANA)[0].id, "ended")
    start(studio)
    assert studio.playback(1) == studio.playback(2)


def test_a_late_arrival_is_asked_only_for_the_rest_and_filed_when_she_is_named(studio):
    start(studio)
    studio.wait(5.6)
    studio.enter(3)
    studio.wait(5)
    (attempt,) = list_attempts("")
    assert attempt.plays[0].start == pytest.approx(3, abs=0.4) and attempt.score > 80
    studio.ask(studio.desk, protocol.NameDancer(dancer=studio.name(3), name="Cleo"))
    assert list_attempts(Person("Cleo").id)[0].id == attempt.id


def test_a_slip_of_the_instructors_leaves_no_attempt_under_the_wrong_name(studio):
    studio.enter(3)
    start(studio)
    studio.wait(ROUND)
    for name in ("Dana", "Cleo"):
        studio.ask(studio.desk, protocol.NameDancer(dancer=studio.name(3), name=name))
    assert filed()[2] == ("3", Person("Cleo").id, "")


def test_an_arm_that_goes_up_in_the_dance_does_not_settle_a_doubt(studio):
    start(studio, loop=True)
    studio.wait(0.3, confusable=(1, 2))
    studio.answer("phone", 2)
    assert studio.identity(1).doubtful and studio.identity(2).doubtful
    studio.answer("phone", 1), studio.answer("phone", 1)
    assert (studio.identity(1).name, studio.identity(1).doubtful) == ("Ana", False)


def test_an_attempt_that_a_kill_would_cut_short_has_its_edition_already(home):
    start(home)
    home.wait(4)
    assert load_edition(home.playback(1).revision).title == "Short"


def mix_up(play):
    start(play)
    play.wait(5)
    play.wait(0.3, confusable=(1, 2))
    play.read(play.phone)
    play.wait(5)


def test_a_doubtful_score_is_neither_filed_nor_shown_to_her_until_she_is_confirmed(studio):
    mix_up(studio)
    assert filed() == [("1", "", ANA), ("2", "", BEA)]
    assert studio.read(studio.phone, "result", "score") == []
    studio.answer("phone", 1)
    assert filed() == [("1", ANA, ""), ("2", "", BEA)]
    assert studio.names(studio.phone, "result") == ["Ana"]


def test_an_attempt_that_two_dancers_shared_is_filed_under_neither(studio):
    mix_up(studio)
    studio.answer("phone", 2)
    studio.ask(studio.desk, protocol.NameDancer(dancer=studio.name(1), name="Bea"))
    assert [person for _, person, _ in filed()] == ["", ""]
    start(studio)
    studio.wait(ROUND)
    assert {("1", BEA, ""), ("2", ANA, "")} < set(filed())


def test_what_the_instructor_has_filed_herself_stays_so(studio):
    mix_up(studio)
    hers = next(attempt for attempt in list_attempts() if attempt.guess == ANA)
    update_attempt(hers.id, person=BEA)
    studio.answer("phone", 1)
    assert [attempt.id for attempt in list_attempts(BEA)] == [hers.id]


def test_her_level_and_limbs_go_into_her_score(studio):
    studio.ask(studio.desk, protocol.SetProfile(dancer=studio.name(2), level="beginner", upper_body=True))
    start(studio)
    studio.wait(ROUND)
    allowance = list_attempts(BEA)[0].allowance
    assert (allowance.level, allowance.left_out) == ("beginner", ("left_leg", "right_leg"))


def test_deleting_a_dancer_in_mid_dance_leaves_nothing_of_her(studio, bridge_home):
    start(studio, loop=True)
    studio.wait(ROUND + 3)
    assert forget_person(ANA) == 2
    studio.look()
    studio.ask(studio.desk, protocol.Practise(loop=False))
    studio.wait(ROUND)
    assert filed() == [("2", BEA, "")] * 2 and [person.name for person in list_people()] == ["Bea"]
    assert len(list((bridge_home / "takes").iterdir())) == 2
    stored = b"".join(path.read_bytes() for path in bridge_home.glob("class.sqlite*"))
    assert b"Ana" not in stored and ANA.encode() not in stored and b"Bea" in stored


def test_a_dancer_who_is_renamed_in_mid_dance_keeps_her_attempt(studio):
    start(studio)
    studio.wait(4)
    anna = rename_person(ANA, "Anna")
    studio.look()
    studio.wait(ROUND)
    assert (studio.identity(1).name, len(list_attempts(anna.id)), len(list_people())) == ("Anna", 1, 2)


def test_a_full_disk_stops_the_recording_and_not_the_class(studio, monkeypatch):
    start(studio)
    studio.wait(5)
    with monkeypatch.context() as patch:
        full = shutil.disk_usage(".")._replace(free=0)
        patch.setattr(shutil, "disk_usage", lambda _: full)
        studio.wait(ROUND - 5)
    notice, result = studio.read(studio.phone, "notice", "result")
    assert "is full. Recording has stopped, and the class goes on." in notice["text"] and result["score"] > 85
    (attempt,) = list_attempts(ANA)
    assert (
        attempt.ending == "interrupted"
        and attempt.score == result["score"]
        and 1 < on_lesson_clock(attempt).times[-1] < 3
    )
    start(studio)
    studio.wait(3)
    assert studio.read(studio.phone, "notice")[0]["text"] == ""


def test_a_clap_along_takes_the_devices_delay_off_her_timing(home):
    home.ask(home.phone, protocol.StartClapAlong())
    (asked,) = home.read(home.phone, "clap_along")
    claps = asked["time"] + np.array(asked["beats"][4:]) + 0.2
    while home.now < claps[-1] + 1.5:
        positions = REST.copy()
        positions[WRISTS, 0] = np.array([1, -1]) * (0.02 + np.abs(claps - home.now - 1 / 30).min())
        home.step(Dancer(1, pose=replace(home.standing, positions=positions)), after=1 / 30)
    assert home.read(home.phone, "clap_along")[0]["delay"] == pytest.approx(0.2, abs=0.02)
    home.enter(1, late=0.2)
    start(home)
    home.wait(ROUND + 1)
    (attempt,) = list_attempts()
    assert attempt.score > 85 and abs(attempt.late_ms or 0) < 35


def test_stopping_the_classs_clap_along_stops_its_clicks(studio):
    studio.ask(studio.desk, protocol.StartClapAlong())
    studio.wait(1)
    studio.ask(studio.desk, protocol.Stop())
    told = [(m["phase"], m["music"]) for m in studio.read(studio.desk, "clap_along") if not m["dancer"]]
    assert told == [("playing", "desk"), ("failed", "desk")]


def test_a_take_is_recorded_on_request_after_a_countdown(home):
    desk = home.join(device="desk")
    home.ask(desk, protocol.Record(countdown=1))
    home.gesture("raise_hand")
    home.wait(2)
    home.ask(desk, protocol.Stop())
    home.wait(1)
    told = home.read(desk, "recording", "command")
    assert [m["phase"] for m in told] == ["counting", "recording", "saved"]
    assert takes.load_take(told[-1]["take"]).times[-1] == pytest.approx(3, abs=0.25)
    assert [attempt.id for attempt in list_attempts(ANA, "")] == [told[-1]["take"]]


def test_a_gesture_is_taught_live_and_one_bad_example_costs_nothing(home):
    desk, kick = home.join(device="desk"), demonstrate("kick").motion
    with pytest.raises(BridgeError, match="built-in"):
        home.ask(desk, protocol.Teach(name="kick"))
    home.ask(desk, protocol.Teach(name="boot", examples=3))
    while (told := home.room.event_log.latest(protocol.Teaching, home.name(1))) and home.now < 200:
        into = (home.now - told.time) * (told.phase == "recording" and told.example != 2)
        frame = np.abs(kick.times - kick.times[0] - into).argmin()
        home.step(
            Dancer(1, pose=replace(home.standing, positions=kick.positions[frame], inferred=np.zeros(22, bool))),
            after=1 / 30,
        )
    done = home.read(desk, "teaching")[-1]
    assert done["phase"] == "done" and "example 2" in done["warnings"][0]
    assert [(taught.name, len(taught.examples)) for taught in load_taught()] == [("boot", 2)]


@pytest.mark.parametrize(
    ("request_", "refusal"),
    [
        (protocol.ChooseLesson(lesson="shrot"), "nearest is 'short'"),
        (protocol.Practise(section=2), "has 2 sections"),
        (protocol.Play(dancer="nobody"), "not here"),
        (protocol.SetMusic(device="radio"), "not connected"),
        (protocol.Record(), "Say which dancer"),
    ],
)
def test_a_request_that_cannot_be_met_changes_nothing(studio, request_, refusal):
    before = studio.room.plan()
    with pytest.raises(BridgeError, match=refusal):
        studio.ask(studio.desk, request_)
    assert studio.room.plan() == before
