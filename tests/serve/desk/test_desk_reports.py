import csv
import io
from dataclasses import replace
from html.parser import HTMLParser

import msgpack
import numpy as np
import pytest

from vr_bridge.serve.desk.clips import attempt_clips
from vr_bridge.serve.desk.dancers import enrol
from vr_bridge.serve.desk.heat import heat_map
from vr_bridge.serve.desk.records import Choice
from vr_bridge.serve.desk.report import write_report
from vr_bridge.serve.desk.sheet import write_sheet
from vr_bridge.store.attempts import find_attempt, update_attempt
from vr_bridge.store.lessons import delete_lesson, load_lesson, replace_lesson
from vr_bridge.store.marks import rescale

WRONG_ARM = {"idle_left_arm": (0, 3)}


def missed(heat, fault, section):
    return [beat.missed[heat.faults.index(fault)] for beat in heat.beats if beat.section == section]


def test_the_heat_map_shows_the_share_of_dancers_who_missed_each_count(keep, routine, lesson):
    keep(routine, "Ana", lesson, style=WRONG_ARM)  # she has mended it since
    keep(routine, "Ana", lesson)
    keep(routine, "Bo", lesson, style=WRONG_ARM)
    heat = heat_map(Choice(lesson=lesson).attempts())
    assert [line.name for line in heat.lines] == ["Ana", "Bo"]
    assert np.median(missed(heat, "left_arm", 0)) == 0.5
    assert np.median(missed(heat, "left_arm", 1)) == max(missed(heat, "right_leg", 0)) == 0
    assert heat.means[0] < heat.means[1]


def test_the_seconds_before_a_stop_do_not_stand_for_her_dancing(keep, routine, lesson):
    whole = keep(routine, "Ana", lesson, style=WRONG_ARM)
    keep(routine, "Ana", lesson, stop=2, ending="stopped")
    only = keep(routine, "Bo", lesson, stop=2, ending="stopped")
    ana, bo = heat_map(Choice(lesson=lesson).attempts()).lines
    assert (ana.passages[0].attempt, bo.passages[0].attempt, bo.passages[1]) == (whole, only, None)
    words = Page(write_report(Choice())).words
    _, attempts, latest, best = words[words.index("Ana") :][:4]
    assert attempts == "2" and int(latest) == int(best) < 95
    assert any("your left" in each for each in words)


def test_a_dancer_who_was_not_seen_does_not_redden_the_heat_map(keep, routine, lesson):
    keep(routine, "Ana", lesson)
    keep(routine, "Bo", lesson, hidden=(3, 7))
    heat = heat_map(Choice(lesson=lesson).attempts())
    assert heat.lines[1].passages[1] is None
    assert {share for fault in heat.faults for share in missed(heat, fault, 1)} <= {0, None}


def test_attempts_from_before_an_edit_stay_out_of_the_heat_map(keep, routine, lesson):
    keep(routine, "Ana", lesson)
    replace_lesson(lesson, replace(load_lesson(lesson), sections=load_lesson(lesson).sections[1:]))
    keep(routine, "Bo", lesson)
    heat = heat_map(Choice(lesson=lesson).attempts())
    assert ([line.name for line in heat.lines], heat.outdated, len(heat.sections)) == (["Bo"], 1, 1)
    assert "edited since: 1." in write_report(Choice())


def test_a_replay_lays_her_on_the_teacher_whichever_way_she_faced(keep, routine, lesson):
    clips = msgpack.unpackb(attempt_clips(keep(routine, "Ana", lesson, style={"turn": 1.0})))
    hers, teachers = (np.frombuffer(clips[who]["joints"], "<i2").reshape(-1, 22, 3) for who in ("dancer", "teacher"))
    assert np.abs(hers[:170] - teachers[:170]).mean() < 15  # mm


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.words.append(data)


def test_the_report_fetches_nothing_and_keeps_text_as_text(keep, routine, lesson):
    name, note = "<img src=x onerror=go()>", "</td><script>go()</script> & more"
    keep(routine, name, lesson, note=note)
    keep(routine, name, lesson)
    page = Page(write_report(Choice()))
    assert {name, note, "Warm up"} <= set(page.words)
    assert not page.tags & {"script", "img", "link"} and not page.attributes & {"src", "href"}


def test_one_dancers_report_says_nothing_of_the_others(keep, routine, lesson):
    keep(routine, "Ana", lesson)
    keep(routine, "Boris", lesson, note="Tired today")
    report = write_report(Choice(person=enrol("Ana")))
    assert "Progress of Ana" in report and "Boris" not in report and "Tired" not in report


@pytest.mark.parametrize(
    ("note", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("good;+cmd", "good;'+cmd"),
        ('Zoë said "more",\nthen left', 'Zoë said "more",\nthen left'),
    ],
)
def test_no_cell_of_the_sheet_is_a_formula_and_numbers_stay_numbers(keep, routine, lesson, note, cell):
    keep(routine, "=Ana", lesson, late=-0.2, note=note)
    (line,) = csv.DictReader(io.StringIO(write_sheet(Choice())))
    assert (line["dancer"], line["note"]) == ("'=Ana", cell)
    assert float(line["late_ms"]) == pytest.approx(-200, abs=40)


def test_an_attempt_in_doubt_is_reported_under_nobody(keep, routine, lesson):
    keep(routine, "", lesson, guess=enrol("Ana"))
    assert "Ana" not in write_sheet(Choice()) + write_report(Choice())


def test_an_attempt_in_which_she_was_never_seen_has_no_score_anywhere(keep, routine, lesson):
    attempt = keep(routine, "Ana", lesson, hidden=(0, 9))
    assert msgpack.unpackb(attempt_clips(attempt))["dancer"]["times"] == b""
    assert heat_map(Choice(lesson=lesson).attempts()) is None
    assert next(csv.DictReader(io.StringIO(write_sheet(Choice()))))["score"] == ""
    assert "\u2013" in Page(write_report(Choice())).words


def test_a_mark_moves_the_sections_scores_with_the_total(keep, routine, lesson):
    attempt = keep(routine, "Ana", lesson, style=WRONG_ARM)
    before = heat_map(Choice().attempts()).means
    rescale([update_attempt(attempt, mark=find_attempt(attempt).score - 25)])
    after = heat_map(Choice().attempts()).means
    assert after[0] < before[0] - 15 and after[0] < after[1] <= before[1]


def test_the_desk_lists_the_score_that_the_dancer_was_told(keep, routine, lesson):
    update_attempt(keep(routine, "Ana", lesson), score=91.46, unmarked=91.46)
    assert "91" in Page(write_report(Choice())).words


def test_a_drill_keeps_its_passages_name_and_its_title_after_the_lesson_has_gone(keep, routine, lesson):
    keep(routine, "Ana", lesson, section=1, hidden=(0, 9))
    delete_lesson(lesson)
    (line,) = csv.DictReader(io.StringIO(write_sheet(Choice())))
    assert (line["lesson"], line["passage"]) == ("Warm up", "Disco")
    assert "Disco" in Page(write_report(Choice())).words


@pytest.mark.parametrize(("late_ms", "words"), [(-125, "130 ms early"), (996, "1.0 s late"), (7520, "7.5 s late")])
def test_lateness_is_reported_in_round_figures(keep, routine, lesson, late_ms, words):
    update_attempt(keep(routine, "Ana", lesson), late_ms=late_ms)
    assert words in Page(write_report(Choice())).words
