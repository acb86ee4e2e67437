import pytest

from vr_bridge import protocol
from vr_bridge.detect.health import Health
from vr_bridge.errors import BridgeError
from vr_bridge.pipeline.result import Dancer
from vr_bridge.room.orders import DESK, Bind
from vr_bridge.room.register import guest
from vr_bridge.store.people import Person, keep_person, list_people


@pytest.fixture
def play(rehearse):
    play = rehearse()
    play.enter(1, 2)
    return play


def seek(play, device, name=""):
    client = play.join("dancer", device)
    play.ask(client, protocol.ClaimBody(name=name))
    return client


def test_the_body_that_raises_the_prompted_hand_is_hers_and_commands_nothing_by_it(play):
    client = seek(play, "phone", "Ana")
    play.answer("phone", 2)
    told = play.read(client, "claim", "command")
    assert (told[0]["phase"], told[0]["dancer"]) == ("prompt", "")
    assert (told[-1]["phase"], told[-1]["dancer"]) == ("claimed", play.name(2))
    assert (play.identity(2).name, play.identity(2).headset, play.identity(1)) == ("Ana", "connected", None)
    assert play.state(2) == "menu"


def test_the_other_hand_and_one_that_was_up_already_claim_nothing(play):
    seek(play, "phone")
    play.wait(2, {1: ("raise_hand", "left")})
    play.wait(2, {1: ("raise_hand", "right")})
    assert (play.claim("phone").phase, play.claim("phone").text[:13]) == ("prompt", "The other one")


def test_two_hands_at_once_claim_nothing_and_the_other_hand_is_asked_for(play):
    seek(play, "phone")
    play.answer("phone", 1, 2)
    assert (play.claim("phone").dancer, play.claim("phone").side) == ("", "right")
    play.answer("phone", 1)
    assert play.claim("phone").dancer == play.name(1)


def test_headsets_take_turns_and_one_that_does_not_answer_goes_to_the_back(play):
    seek(play, "idle"), seek(play, "keen")
    assert [play.claim(device).phase for device in ("idle", "keen")] == ["prompt", "waiting"]
    play.answer("keen", 2)
    play.answer("idle", 1)
    assert [play.claim(device).dancer for device in ("idle", "keen")] == [play.name(1), play.name(2)]


def test_a_body_that_has_a_headset_cannot_be_claimed_by_another(play):
    play.headset("hers", 1, "Ana")
    seek(play, "other")
    play.answer("other", 1)
    assert (play.identity(1).device, play.claim("other").dancer) == ("hers", "")


def test_alone_she_needs_no_raised_hand_and_is_found_again_as_a_new_body(rehearse):
    play = rehearse(solo=True)
    seek(play, "phone", "Ana")
    assert play.claim("phone").phase == "waiting"
    play.enter(1)
    play.cast.clear()
    play.enter(2)
    assert (play.claim("phone").dancer, play.identity(2).name) == (play.name(2), "Ana")


def test_a_claim_survives_a_reconnection(play):
    play.room.leave(play.headset("phone", 2, "Ana"))
    play.wait(1)
    assert play.identity(2).headset == "away"
    seek(play, "phone")
    assert (play.claim("phone").phase, play.identity(2).headset) == ("claimed", "connected")


def test_a_profile_is_kept_for_the_next_evening(play, rehearse):
    client = play.headset("phone", 1, " ana ")
    play.ask(client, protocol.SetProfile(level="beginner", left_out=["left_arm"], boundary=[(0, 1), (1, 0), (0, 0)]))
    later = rehearse()
    (profile,) = later.read(seek(later, "phone"), "profile")
    assert (profile["name"], profile["level"], profile["left_out"]) == ("ana", "beginner", ["left_arm"])
    assert profile["boundary"] == [[0, 1], [1, 0], [0, 0]]


def test_a_name_in_use_is_refused_until_the_instructor_gives_it_to_her_body(play):
    keep_person(Person("Ana", level="advanced"))
    play.look()
    with pytest.raises(BridgeError, match="Ana is taken"):
        seek(play, "new phone", "ANA")
    play.ask(play.join(), protocol.NameDancer(dancer=play.name(2), name="Ana"))
    client = play.headset("new phone", 2, "Ana")
    assert play.read(client, "profile")[-1]["level"] == "advanced"


def test_a_guest_whom_the_instructor_names_keeps_the_name_and_her_settings(play):
    client = play.headset("phone", 1)
    play.ask(client, protocol.SetProfile(upper_body=True))
    play.ask(play.join(), protocol.NameDancer(dancer=play.name(1), name="Ana"))
    play.wait(0.1)
    profile = play.read(client, "profile")[-1]
    assert (profile["name"], profile["upper_body"], profile["names"]) == ("Ana", True, ["Ana"])
    assert list_people() == [Person("Ana", upper_body=True)]  # no guest keeps a copy, which would outlive her


def name(play, dancer, name):
    play.ask(play.join(), protocol.NameDancer(dancer=play.name(dancer), name=name))


def names_of(play, device):
    return [person.name for person in play.room.context.register.names_of(device) if person != guest(device)]


def test_a_hand_that_goes_up_by_chance_gives_nobody_a_named_dancers_results(play):
    name(play, 2, "Bea")
    seek(play, "other", "Bea")
    for _ in range(3):
        play.answer("other", 2), play.answer("other", 2)
        play.wait(9)
    assert (names_of(play, "other"), play.identity(2).device) == ([], "")


def test_a_headset_that_got_a_name_with_the_wrong_body_gives_both_back(play):
    name(play, 2, "Bea")
    play.ask(play.headset("phone", 2), protocol.ClaimBody(again=True))
    play.answer("phone", 1)
    assert (names_of(play, "phone"), play.identity(2).name, play.identity(1).device) == ([], "Bea", "phone")


def test_a_name_that_the_instructor_corrects_does_not_stay_with_the_headset(play):
    play.headset("phone", 1)
    name(play, 1, "Bea"), name(play, 1, "Ana")
    assert names_of(play, "phone") == ["Ana"]


def test_a_headset_does_not_get_the_name_of_a_dancer_that_the_tracker_took_for_hers(play):
    play.headset("phone", 1, "Ana"), name(play, 2, "Bea")
    name(play, 1, "Bea")
    assert (names_of(play, "phone"), play.claim("phone").phase) == (["Ana"], "prompt")


def test_typing_a_name_before_its_dancer_comes_does_not_make_it_hers(play):
    seek(play, "other", "Bea"), seek(play, "other", "Mal")
    seek(play, "lurking", "Cleo")
    name(play, 2, "Bea"), name(play, 1, "Cleo")
    assert (names_of(play, "other"), names_of(play, "lurking")) == (["Mal"], [])
    play.answer("lurking", 1)
    assert play.identity(1).device == ""


def test_another_headsets_guest_and_a_dancer_of_another_station_are_taken_too(play):
    play.room.context.register.elsewhere["east"] = {Person("Ana").id}
    for taken in ("Ana", guest("not here yet").name):
        with pytest.raises(BridgeError, match="is taken"):
            seek(play, "other", taken)


def test_being_named_at_a_server_that_never_knew_her_does_not_reset_her_profile(play):
    keep_person(ana := Person("Ana", level="advanced"))
    play.look()
    play.room.obey(Bind(time=play.now, dancer=play.name(1), person=Person("Ana")))
    play.chores()
    assert list_people() == [ana]


def test_when_her_phone_dies_she_can_go_on_with_another(play):
    play.room.leave(play.headset("old", 1, "Ana"))
    play.wait(0.1)
    play.headset("new", 1, "Ana")
    assert names_of(play, "new") == ["Ana"]


@pytest.mark.parametrize("name", ["a\nb\x1b[2J", "\u202eevil", "\x00"])
def test_a_name_that_could_steer_a_terminal_is_refused(play, name):
    with pytest.raises(BridgeError, match="printable"):
        seek(play, "phone", name)
    assert list_people() == []


def test_after_a_mix_up_both_are_asked_again_and_each_gets_the_other_body(play):
    play.headset("a", 1, "Ana"), play.headset("b", 2, "Bea")
    play.wait(0.3, confusable=(1, 2))
    assert play.identity(1).doubtful and play.claim("a").text.startswith("I need to be sure")
    play.answer("a", 2)
    play.answer("b", 1)
    assert [(play.identity(n).name, play.identity(n).doubtful) for n in (1, 2)] == [("Bea", False), ("Ana", False)]


def test_after_a_long_absence_she_is_asked_again(play):
    play.headset("a", 1, "Ana")
    for absence, phase in [(2, "claimed"), (7, "prompt")]:
        play.cast[1] = None
        play.wait(absence)
        play.enter(1)
        assert play.claim("a").phase == phase


def test_that_is_not_me_lets_go_of_the_body(play):
    client = play.headset("phone", 1, "Ana")
    play.ask(client, protocol.ClaimBody(again=True))
    assert (play.identity(1).name, play.claim("phone").phase) == ("", "prompt")
    play.ask(client, protocol.ReleaseBody())
    assert play.read(client, "claim")[-1]["phase"] == "none"


@pytest.mark.parametrize("sign", ["a desk", "a name", "a headset"])
def test_in_a_class_a_gesture_changes_only_her_own_state(play, sign):
    if sign == "a desk":
        play.join(device="desk", label=DESK)
    elif sign == "a name":
        name(play, 1, "Ana")
    else:
        play.headset("phone", 1)
    play.gesture("raise_hand", 2)
    assert [play.state(1), play.state(2)] == ["menu", "dancing"]


def test_with_no_class_any_dancer_changes_the_scenes_one_state(play):
    client = play.join()
    play.gesture("raise_hand", 2)
    play.enter(3)
    play.gesture("cross_overhead", 3)
    assert [m["scene"]["state"] for m in play.read(client, "scene", "state")] == ["dancing", "paused"]


@pytest.mark.parametrize("cause", ["lost", "away", "disconnected"])
def test_a_dancer_in_a_headset_is_paused_when_she_is_lost_or_her_phone_locks(play, cause):
    client, desk = play.headset("phone", 1), play.join()
    play.ask(desk, protocol.SetState(state="dancing"))
    if cause == "lost":
        play.cast |= {1: None, 2: None}
    elif cause == "away":
        play.ask(client, protocol.Away(away=True))
    else:
        play.room.leave(client)
    play.wait(1)
    assert [play.state(1), play.state(2)] == ["paused", "dancing"]
    hers = [m for m in play.read(desk, "state") if m["dancer"] == play.name(1)]
    assert hers[-1]["cause"] == cause.replace("disconnected", "away")


def test_a_dancer_controls_nobody_else(play):
    client = play.headset("phone", 1)
    for request in (protocol.Play(dancer=play.name(2)), protocol.SetProfile(dancer=play.name(2), level="beginner")):
        with pytest.raises(BridgeError, match="Only an instructor"):
            play.ask(client, request)
    with pytest.raises(BridgeError, match="has not found you"):
        play.ask(play.join("dancer", "stranger"), protocol.Play())
    play.ask(client, protocol.Play())
    assert [play.state(1), play.state(2)] == ["dancing", "menu"]


def test_locked_gestures_command_nothing_but_she_can_still_ask_for_a_pause_and_end_it(play):
    client, desk = play.headset("phone", 1), play.join()
    play.ask(desk, protocol.LockGestures(locked=True))
    play.gesture("raise_hand")
    with pytest.raises(BridgeError, match="locked"):
        play.ask(client, protocol.GiveCommand(gesture="raise_hand"))
    assert play.names(desk) == []
    play.ask(desk, protocol.Play())
    play.ask(client, protocol.Pause())
    play.ask(desk, protocol.Practise(loop=True))
    assert [play.state(1), play.state(2)] == ["paused", "dancing"]
    play.gesture("raise_hand")
    assert play.state(1) == "dancing"
    play.ask(desk, protocol.Pause())
    play.ask(client, protocol.Pause())
    play.gesture("raise_hand")
    assert play.state(1) == "paused"


def test_one_headset_cannot_fill_the_store_with_names(play):
    with pytest.raises(BridgeError, match="has had 50 names"):
        for number in range(60):
            seek(play, "phone", f"Name {number}")
    assert len(list_people()) == 50


def test_a_button_gives_the_command_that_the_gesture_would(play):
    client = play.headset("phone", 1)
    play.ask(client, protocol.GiveCommand(gesture="wave"))
    assert play.names(client) == ["change_view"]


def test_a_message_reaches_one_headset_or_all(play):
    clients, desk = [play.headset("a", 1), play.headset("b", 2), play.join("watcher")], play.join()
    play.ask(desk, protocol.Say(dancer=play.name(2), text="Chin up"))
    play.ask(desk, protocol.Say(text="Water break"))
    heard = [[m["text"] for m in play.read(client, "said")] for client in clients]
    assert heard == [["Water break"], ["Chin up", "Water break"], ["Water break"]]


def test_only_the_instructor_is_told_who_is_connected(play):
    client, desk, _ = play.headset("a", 1), play.join(device="desk"), play.join("watcher", "w")
    play.wait(1)
    told = play.read(desk, "attendance")[-1]
    assert [(each["device"], each["dancer"]) for each in told["devices"]] == [("a", play.name(1)), ("desk", "")]
    assert (told["stations"][0]["watchers"], play.read(client, "attendance")) == (1, [])


def test_with_the_upper_body_only_she_is_not_asked_for_her_feet(play):
    client = play.headset("a", 1)
    play.ask(client, protocol.SetProfile(upper_body=True))
    play.step(*(Dancer(n, pose=play.standing, health=Health(cropped=("feet",))) for n in (1, 2)))
    assert [m["dancer"] for m in play.read(client, "status") if m["text"]] == [play.name(2)]
