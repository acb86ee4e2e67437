import time

from vr_bridge.store.attempts import list_attempts, on_lesson_clock
from vr_bridge.store.lessons import add_lesson
from vr_bridge.store.people import Person


def test_a_kill_in_mid_take_loses_at_most_the_last_second(machine, listen, inside, eventually, take, short_lesson):
    server = machine("home", "replay", take, "--loop")
    inside(server, add_lesson, short_lesson)
    desk = listen(server)
    desk.wait("pose")
    eventually(lambda: any(each["name"] == "short" for m in desk.all("classroom") for each in m["lessons"]))
    desk.ask("name_dancer", name="Ana")
    desk.ask("choose_lesson", lesson="short")
    desk.ask("practise", speed=0.5)
    desk.ask("play")
    playback = desk.wait("playback", phase="playing")
    began = playback["time"] - playback["position"] / 0.5
    eventually(lambda: desk.all("pose")[-1]["time"] > began + 2.5)
    danced = desk.all("pose")[-1]["time"] - began
    server.kill()
    assert inside(server, list_attempts) == []

    server.start()
    (attempt,) = eventually(lambda: inside(server, list_attempts))
    assert (attempt.person, attempt.lesson, attempt.ending) == (Person("Ana").id, "short", "interrupted")
    assert inside(server, on_lesson_clock, attempt).times[-1] / 0.5 > danced - 1
    assert attempt.plays[-1].end < 3 and abs(attempt.date - time.time()) < 600
