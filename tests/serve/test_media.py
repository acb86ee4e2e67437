import msgpack
import numpy as np
import pytest

from vr_bridge.body.stream import Pose
from vr_bridge.coach.terms import Play
from vr_bridge.store import attempts, takes
from vr_bridge.store.lessons import add_lesson, lessons_folder
from vr_bridge.store.people import Person, keep_person

ID = "0123456789abcdef"


@pytest.fixture
def server(start, short_lesson):
    add_lesson(short_lesson)
    return start()


def test_a_client_fetches_a_lessons_teacher_and_music(server, fetch, short_lesson):
    teacher = msgpack.unpackb(fetch(server, "/lessons/short/motion").body)
    assert np.allclose(teacher["rotations"], short_lesson.motion.rotations, atol=1e-6) and teacher["times"][-1] == 6
    music = fetch(server, "/lessons/short/music")
    assert (music.body, music.headers["content-type"]) == (b"ID3", "audio/mpeg")
    for path in ("/lessons/long/motion", "/lessons/short/music?revision=../../class"):
        assert fetch(server, path).status == 404


def test_a_lesson_that_is_damaged_is_reported_and_the_others_stay(server, visit):
    client = visit(server)
    (lessons_folder() / "torn.lesson").write_bytes(b"PK")
    assert "torn.lesson" in client.until("notice")["text"]
    assert client.ask("choose_lesson", lesson="short")["type"] == "ok"


def test_an_attempt_is_given_on_the_lessons_clock_to_the_instructor_and_its_dancer_only(start, fetch, short_lesson):
    motion, sure = short_lesson.motion, (np.ones(22), np.zeros(22, bool), np.ones(2, bool))
    keep_person(ana := Person("Ana"))
    pose = Pose(0, motion.positions[0], motion.rotations[0], *sure)
    takes.begin_take(ID)
    takes.add_to_take(ID, takes.pack([1, 2, 3, 4], [pose, pose, None, pose]))
    attempts.add_attempt(attempts.Attempt(ID, person=ana.id, plays=(Play(2, 3, 6, 0.5),), stage="done"))
    server = start(lan=True)
    (hers, her_token), (_, other_token) = (
        server.station.lan.devices.admit(name, "dancer") for name in ("Hers", "Other")
    )
    visit_as = {"Authorization": f"Bearer {her_token}"}
    assert msgpack.unpackb(fetch(server, f"/attempts/{ID}/motion").body)["times"] == [3, 4]
    server.station.room.context.register.link(hers.id, ana.id)
    assert fetch(server, f"/attempts/{ID}/motion", **visit_as).status == 200
    assert fetch(server, f"/attempts/{ID}/motion", Authorization=f"Bearer {other_token}").status == 404
