import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vr_bridge.coach.terms import Play
from vr_bridge.errors import BridgeError
from vr_bridge.store import attempts, lessons, people, recorder, takes
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.database import database_path
from vr_bridge.store.people import Person
from vr_bridge.store.spool import Spool

ID = "0123456789abcdef"


@pytest.fixture(scope="module")
def frames(short_lesson):
    return takes.pack_motion(short_lesson.motion)


@pytest.fixture
def record(short_lesson, frames):
    def record(attempt=ID, person=None, lesson="short", finish=True):
        revision = lessons.revision_of(short_lesson)
        if person:
            people.keep_person(person)
        recorder.begin(
            Attempt(
                attempt,
                1.0,
                person=person.id if person else "",
                lesson=lesson,
                revision=revision,
                plays=(Play(0, 0, 6),),
            )
        )
        lessons.keep_edition(revision, short_lesson)
        recorder.add(attempt, frames)
        if finish:
            recorder.finish(attempt, None)

    return record


def test_a_take_comes_back_within_a_millimetre(record, short_lesson):
    record()
    take = takes.load_take(ID)
    assert np.abs(take.positions - short_lesson.motion.positions).max() < 1e-6
    assert np.abs(take.rotations - short_lesson.motion.rotations).max() < 1e-3


@given(cut=st.integers(0, 3000), zeros=st.integers(0, 2000))
def test_a_take_that_is_cut_anywhere_keeps_its_whole_frames(frames, cut, zeros):
    whole = cut // takes.FRAME.itemsize
    assert len(takes.unpack(frames[:cut])) == whole
    assert len(takes.unpack(frames[: (whole + 1) * takes.FRAME.itemsize] + bytes(zeros))) == whole + 1


def test_what_a_newer_version_wrote_is_refused_and_left_alone(record):
    record()
    takes.take_path(ID).write_bytes(b"vr-bridge take 2\n")
    with pytest.raises(BridgeError, match="newer"):
        takes.load_take(ID)
    with closing(sqlite3.connect(database_path())) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(BridgeError, match="newer"):
        attempts.list_attempts()


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no device that is always full")
def test_a_disk_that_is_really_full_gives_a_message(record, frames):
    record()
    takes.take_path(ID).unlink()
    takes.take_path(ID).symlink_to("/dev/full")
    with pytest.raises(BridgeError, match="No space left"):
        takes.add_to_take(ID, frames)


def test_an_id_never_leads_out_of_the_folder():
    for load in (takes.load_take, lessons.load_edition):
        with pytest.raises(BridgeError):
            load("../class.sqlite")


def test_an_attempt_is_an_orphan_only_once_its_server_has_ended(record):
    record(finish=False)
    assert recorder.orphans() == []
    attempts.amend(ID, lambda attempt: msgspec.structs.replace(attempt, recorder=f"{os.getpid()} 1"))
    assert recorder.orphans() == [ID]
    recorder.recover(ID)
    assert attempts.list_attempts()[0].score > 95


def test_renaming_a_dancer_to_a_name_in_use_joins_their_attempts(record):
    record(person=Person("Anna")), record(ID[::-1], Person("Ana", level="advanced"))
    joined = people.rename_person(Person("Anna").id, "ana")
    assert people.list_people() == [joined] == [Person("Ana", level="advanced")]
    assert len(attempts.list_attempts(joined.id)) == 2


def test_deleting_a_dancer_clears_what_a_stopped_server_kept_for_its_class(record, bridge_home):
    record(person=(ana := Person("Anastasia")))
    with closing(Spool("salsa", "east", "run")) as spool:
        spool.keep("letter", ana.id, b"Anastasia"), spool.put_off(ID, ana.id, b"Anastasia")
        spool.passed_on(1, "events", 1, b"Anastasia")
    people.forget_person(ana.id)
    assert [path for path in bridge_home.rglob("*") if path.is_file() and b"Anastasia" in path.read_bytes()] == []


def test_a_mark_outside_the_scale_or_an_unknown_dancer_changes_nothing(record):
    record()
    for changes in ({"mark": 101}, {"mark": float("nan")}, {"person": "nobody"}, {"note": "x" * 5000}):
        with pytest.raises(BridgeError):
            attempts.update_attempt(ID, **changes)
    assert attempts.update_attempt(ID, note="'; DROP TABLE attempts; --") == attempts.find_attempt(ID)
    assert attempts.find_attempt(ID).mark is None


def test_an_attempt_keeps_its_edition_of_a_lesson_that_is_edited_and_deleted(record, short_lesson):
    name = lessons.add_lesson(short_lesson)
    record()
    revision = attempts.find_attempt(ID).revision
    assert lessons.revision_of(lessons.load_lesson(name)) == revision
    lessons.replace_lesson(name, replace(short_lesson, tempo=90.0))
    assert lessons.revision_of(lessons.load_lesson(name)) != revision
    lessons.delete_lesson(name)
    assert (lessons.load_edition(revision).tempo, lessons.add_lesson(short_lesson)) == (120, "short-2")
    attempts.delete_attempt(ID)
    assert not lessons.edition_path(revision).exists()


@pytest.mark.parametrize(("title", "name"), [("../Café ../Olé", "cafe-ole"), ("踊り", "lesson"), ("NUL", "nul-2")])
def test_any_title_gives_a_plain_name(short_lesson, title, name):
    assert lessons.add_lesson(replace(short_lesson, title=title)) == name
