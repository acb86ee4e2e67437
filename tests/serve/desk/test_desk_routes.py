import re
import runpy
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlencode

import numpy as np
import pytest

from vr_bridge.formats.lesson import read_lesson, shipped_lessons
from vr_bridge.formats.motion import write_motion
from vr_bridge.mannequin.choreography import Choreography, perform
from vr_bridge.pipeline.takes import read_take
from vr_bridge.serve.desk.dancers import enrol
from vr_bridge.serve.desk.routes import ROUTES
from vr_bridge.serve.desk.transfers import download
from vr_bridge.store.attempts import find_attempt
from vr_bridge.store.lessons import edition_path, load_lesson
from vr_bridge.store.takes import take_path

WEB = Path(__file__).parents[3] / "web_client"


def test_the_pages_types_are_those_of_the_answers(monkeypatch):
    monkeypatch.syspath_prepend(WEB)
    generator = runpy.run_path(str(WEB / "generate_desk.py"))
    assert generator["TARGET"].read_text("utf-8") == generator["source"](), "Run web_client/generate_desk.py"


@pytest.mark.parametrize("role", ["dancer", "watcher", "camera"])
def test_every_route_refuses_all_but_an_instructor(start, fetch, role):
    server = start(lan=True)
    _, token = server.station.lan.devices.admit("A phone", role)
    for route in ROUTES:
        path, (method,) = re.sub(r"{\w+}", "x", route.path), route.methods - {"HEAD"}
        assert fetch(server, path, method, Authorization=f"Bearer {token}").status == 403, (method, path)


def test_marks_move_the_scale_for_everybody_and_go_with_their_dancer(server, fetch, keep, routine, lesson, bridge_home):
    anas, bos = (keep(routine, name, lesson, late=0.2) for name in ("Anastasia", "Bo"))

    def score():
        return fetch(server, f"/api/attempts/{bos}").json["row"]["score"]

    before = score()
    assert fetch(server, f"/api/attempts/{anas}", "PATCH", {"mark": 101}).status == 400
    assert fetch(server, f"/api/attempts/{anas}", "PATCH", {"mark": 10, "note": "Sore knee"}).status == 204
    assert score() < before - 5
    assert fetch(server, f"/api/dancers/{enrol('Anastasia')}", "DELETE").status == 204
    assert score() == before and fetch(server, f"/api/attempts/{anas}").status == 400
    kept = b"".join(path.name.encode() + path.read_bytes() for path in bridge_home.rglob("*") if path.is_file())
    assert not [trace for trace in (b"Anastasia", b"Sore knee", anas.encode()) if trace in kept]


def test_an_attempt_in_doubt_waits_to_be_filed(server, fetch, keep, routine, lesson):
    path = f"/api/attempts/{keep(routine, '', lesson, guess=enrol('Ana'))}"
    assert [fetch(server, path).json["row"][key] for key in ("name", "guess")] == ["", "Ana"]
    fetch(server, path, "PATCH", {"name": " Bo "})
    assert [fetch(server, path).json["row"][key] for key in ("name", "guess")] == ["Bo", ""]


def test_an_attempt_that_a_full_disk_left_only_its_score_hides_no_other(server, fetch, keep, routine, lesson):
    whole, scored = keep(routine, "Ana"), keep(routine, "Ana", lesson)
    take_path(scored).unlink()
    edition_path(find_attempt(scored).revision).unlink()
    assert [visit["id"] for visit in fetch(server, f"/api/mobility?person={enrol('Ana')}").json] == [whole]
    assert "Warm up" in fetch(server, "/api/report.html").text


def test_two_dancers_are_joined_only_when_that_is_asked_for(server, fetch):
    ana, typo = enrol("Ana"), enrol("Anna")
    assert "Another dancer" in fetch(server, f"/api/dancers/{typo}", "PATCH", {"name": "ana"}).text
    assert fetch(server, f"/api/dancers/{typo}", "PATCH", {"name": "ana", "merge": True}).json == ana
    assert fetch(server, "/api/names").json == ["Ana"]


def test_a_download_keeps_the_vowels_of_a_name_and_nothing_that_could_end_a_header():
    header = download(b"", 'नृत्य"\r\n/.bvh').headers["content-disposition"]
    assert unquote(header) == "attachment; filename*=UTF-8''नृत्य____.bvh"


def test_a_take_is_downloaded_in_each_format(server, fetch, keep, routine, tmp_path):
    take = keep(routine, 'Zoë "../x"', hidden=(2, 2.2))
    for suffix in ("bvh", "glb", "csv", "npz"):
        answer = fetch(server, f"/api/attempts/{take}/take.{suffix}")
        assert re.fullmatch(
            rf"attachment; filename\*=UTF-8''Zo%C3%AB[\w%.-]+\.{suffix}", answer.headers["content-disposition"]
        )
        (path := tmp_path / f"take.{suffix}").write_bytes(answer.body)
        assert np.abs(read_take(path).positions[:50] - routine.positions[:50]).max() < 0.02
    assert "can be downloaded as" in fetch(server, f"/api/attempts/{take}/take.exe").text


def test_a_lesson_is_made_from_an_upload_revised_and_shared(server, fetch, finish, routine, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(uploads := tmp_path / "uploads"))
    uploads.mkdir()
    write_motion(tmp_path / "dance.bvh", routine)
    dance, music = (tmp_path / "dance.bvh").read_bytes(), read_lesson(shipped_lessons()["first-steps"]).music

    def make(body, **order):
        return finish(server, fetch(server, f"/api/lessons?{urlencode({'title': 'Mine'} | order)}", "POST", body))

    for job, culprit in [
        (make(b"not motion", file="my dance.bvh"), "my dance.bvh"),
        (make(dance + b"noise", file="a.bvh", music="my song.mp3", music_bytes=5), "my song.mp3"),
    ]:
        assert job["phase"] == "failed" and culprit in job["outcome"]["text"] and "upload" not in job["outcome"]["text"]
    name = make(dance + music, file="a.BVH", music="song.mp3", music_bytes=len(music))["outcome"]["lesson"]
    assert not list(uploads.iterdir())

    plan = fetch(server, f"/api/lessons/{name}").json["plan"]
    assert "A tempo is" in fetch(server, f"/api/lessons/{name}", "PUT", plan | {"tempo": 5}).text
    plan |= {"tempo": 90, "mirrored": True, "sections": [{"name": "Middle", "start": 2, "end": 5}]}
    assert fetch(server, f"/api/lessons/{name}", "PUT", plan).status == 204
    cut = fetch(server, f"/api/lessons/{name}/cut", "POST", {"start": 2, "end": 5}).json
    assert load_lesson(cut).duration == pytest.approx(3, abs=0.05)
    shared = make(fetch(server, f"/api/lessons/{name}/file").body, file="Mine.lesson")["outcome"]["lesson"]
    assert shared != name and fetch(server, f"/api/lessons/{shared}").json["plan"] == plan


def test_labelled_takes_train_a_grader_and_moves_that_judge_a_new_take(server, fetch, finish, keep, tmp_path):
    rng = np.random.default_rng(1)
    for name in ("Ana", "Bo", "Cy"):
        for label in ("kick", "wave") * 2:
            keep(perform(label, rng).motion, name, label=label)
    for grader in ("Limbs", ""):
        job = finish(server, fetch(server, "/api/models", "POST", {"labels": ["kick", "wave"], "grader": grader}))
        assert "Leaving one person out" in job["outcome"]["text"] and "Too few" in job["outcome"]["warnings"][0]
    assert fetch(server, "/api/models", "POST", {"labels": ["kick", "wave"], "grader": "../x"}).status == 400

    write_motion(tmp_path / "new.npz", perform("kick", rng).motion)
    upload = fetch(server, "/api/examples?file=new.npz&name=Di", "POST", (tmp_path / "new.npz").read_bytes())
    kick = finish(server, upload)["outcome"]["take"]
    assert [
        (each["grader"], each["grade"]["label"]) for each in fetch(server, f"/api/attempts/{kick}/grades").json
    ] == [("Limbs", "kick")]
    (visit,) = fetch(server, f"/api/mobility?person={enrol('Di')}").json
    assert visit["joints"]["hip"]["symmetry"] < 0.6
    both = keep(Choreography().wait(1).add("wave").wait(1).add("kick").wait(1).take().motion)
    notation = fetch(server, f"/api/attempts/{both}/notation").json
    assert [move["name"] for move in notation["moves"]] == ["wave", "kick"] and "<svg" in notation["staff"]
