import json

import pytest

from vr_bridge.store import attempts, takes
from vr_bridge.store.marks import rescale
from vr_bridge.store.people import Person, keep_person

ID = "0123456789abcdef"


@pytest.fixture(autouse=True)
def recorded(waving):
    keep_person(ana := Person("Ana"))
    takes.begin_take(ID)
    takes.add_to_take(ID, takes.pack_motion(waving))
    attempts.add_attempt(attempts.Attempt(ID, 1e9, person=ana.id, lesson="first-steps", score=71.0, stage="done"))


def test_an_attempt_is_listed_and_replayed_by_the_start_of_its_id(bridge):
    listed = json.loads(bridge("attempts", "--dancer", "ana", "--json").out)
    assert (listed["id"], listed["dancer"], listed["score"]) == (ID, "Ana", 71)
    outcome = bridge("replay", ID[:4], "--port", 0)
    assert outcome.code == 0 and "gesture wave" in outcome.out and "command change_view" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["replay", "ffff", "--port", 0], "no file or attempt"),
        (["replay", "gone.npz", "--port", 0], "gone.npz"),
        (["replay", "latest", "--bus", "127.0.0.1"], "nats://"),
        (["forget", "Anna", "--yes"], "nearest is 'Ana'"),
        (["bus", "../salsa"], "A class's name"),
    ],
)
def test_a_mistake_gets_one_message(bridge, arguments, message):
    outcome = bridge(*arguments)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1) and message in outcome.err


def test_forgetting_a_dancer_deletes_her_takes(bridge):
    assert bridge("forget", "ANA", "--yes").out == "Deleted Ana, with 1 attempt.\n"
    assert not takes.take_path(ID).exists() and bridge("attempts", "--json").out == ""


def test_a_listed_score_follows_the_instructors_marks(bridge):
    rescale([attempts.update_attempt(ID, unmarked=71.0, mark=55.0)])
    assert json.loads(bridge("attempts", "--json").out)["score"] == pytest.approx(55, abs=1)
