import asyncio
import socket
from contextlib import suppress
from dataclasses import replace

import msgpack
import pytest

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.serve.bus.address import Address
from vr_bridge.serve.bus.connection import FAILURES, ClassClock, Line, explain
from vr_bridge.serve.bus.messages import Departed
from vr_bridge.serve.bus.service import join_class
from vr_bridge.serve.listener import listen as listen_on
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server
from vr_bridge.store import exchange, takes
from vr_bridge.store.attempts import Attempt, add_attempt, list_attempts, load_assessment, on_lesson_clock
from vr_bridge.store.lessons import add_lesson, load_edition
from vr_bridge.store.people import Person, forget_person, keep_person, list_people, rename_person

ANA, BEA = Person("Ana").id, Person("Bea").id
ID = "0123456789abcdef"


def said(client):
    return [message["text"] for message in client.all("said", instructor=True)]


def bus_is(client, up):
    notices = client.all("notice", topic="bus")
    return up == (not notices or not notices[-1]["text"])


def test_a_class_of_two_stations_and_a_gateway_survives_a_kill_of_each(
    broker, machine, listen, inside, eventually, fetch, take, short_lesson
):
    join = "--bus", broker.url, "--bus-key", broker.key("salsa"), "--station"
    gateway = machine("gateway", "serve", "--source", "none", *join, "Gateway")
    east, west = (machine(name, "replay", take, "--loop", *join, name) for name in ("east", "west"))
    desk, at_east, at_west = map(listen, (gateway, east, west))
    inside(gateway, add_lesson, short_lesson)  # the stations have never heard of it
    inside(east, keep_person, Person("Ana", level="advanced"))  # nor has anybody else of her

    def kept(server):
        return sorted((attempt.station, attempt.person, attempt.ending) for attempt in inside(server, list_attempts))

    def name(station, who):
        dancer = f"{eventually(lambda: station.hello)['run']}-1"
        desk.wait("pose", dancer=dancer)
        desk.ask("name_dancer", dancer=dancer, name=who)
        desk.wait("identity", dancer=dancer, name=who)

    # The desk sees and names everybody, and the lesson starts on one clock.
    desk.wait("pose", dancer=f"{eventually(lambda: at_east.hello)['run']}-1")
    with pytest.raises(AssertionError, match="Ana is taken"):
        listen(gateway, "role=dancer&tab=stranger").ask("claim_body", name="Ana")
    name(at_east, "Ana"), name(at_west, "Bea")
    assert "Joined the class salsa as east." in east.log.read_text()
    desk.wait("profile", name="Ana", level="advanced")
    eventually(lambda: any(each["name"] == "short" for m in desk.all("classroom") for each in m["lessons"]))
    desk.ask("choose_lesson", lesson="short")
    desk.ask("practise", section=0)
    assert (
        fetch(east, f"/lessons/short/music?revision={at_east.wait('playback', section=0)['revision']}").body == b"ID3"
    )
    desk.ask("play")
    starts = [client.wait("playback", phase="playing")["time"] for client in (desk, at_east, at_west)]
    assert max(starts) - min(starts) < 0.05  # processes on one machine share their monotonic clock
    desk.wait("score")

    # The broker is killed in mid-dance. Each station finishes by itself, and catches up.
    broker.kill()
    eventually(lambda: bus_is(at_east, up=False))
    for number in range(3):
        at_east.ask("say", text=f"while the broker is down {number}")
    at_east.wait("result", name="Ana"), at_west.wait("result", name="Bea")
    assert kept(gateway) == []
    broker.start()
    first = [("east", ANA, "finished"), ("west", BEA, "finished")]
    eventually(lambda: kept(gateway) == first and all(bus_is(client, up=True) for client in (desk, at_east, at_west)))
    desk.wait("result", 2)

    # The gateway and a station are killed in mid-dance. The desk reconnects as any client does.
    desk.ask("play")
    began = at_west.wait("playback", 2, phase="playing")["time"] + 2.6
    gateway.kill()
    at_west.ask("say", text="from a station that is about to be killed")
    eventually(lambda: at_west.all("pose")[-1]["time"] > began + 1.5)
    west.kill()
    at_east.ask("say", text="while the gateway is down")
    at_east.wait("result", 2, name="Ana")
    gateway.start(), west.start()
    both = sorted([*first, ("east", ANA, "finished"), ("west", BEA, "interrupted")])
    eventually(lambda: kept(gateway) == both)
    assert kept(east) == both[:2]  # a station fetches the others' attempts only for a desk
    listen(east, "page=/desk&tab=desk")
    eventually(lambda: kept(east) == both)

    # Nothing was lost or doubled, and everybody is back in the class.
    at_east.ask("say", text="the end")
    desk.wait("said", text="the end")
    assert said(desk) == said(at_east) and len(set(said(desk))) == len(said(desk)) == 6
    results = [message["attempt"] for message in desk.all("result")]
    assert len(set(results)) == len(results) == 3
    ana = f"{at_east.hello['run']}-1"
    made = [m["name"] for m in at_east.all("gesture", dancer=ana)]
    eventually(lambda: len(desk.all("gesture", dancer=ana)) >= len(made))
    assert [m["name"] for m in desk.all("gesture", dancer=ana)][: len(made)] == made and len(made) > 3
    eventually(lambda: len(desk.all("attendance")[-1]["stations"]) == 3)
    assert at_west.all("playback")[-1]["lesson"] == "short"
    attempt = inside(gateway, list_attempts, ANA)[0]
    assert len(inside(gateway, on_lesson_clock, attempt)) > 30 and inside(gateway, load_assessment, attempt.id)
    assert inside(gateway, load_edition, attempt.revision).title == "Short"

    # Deleting a dancer at the desk deletes her everywhere, the broker included.
    inside(gateway, forget_person, ANA)
    eventually(lambda: kept(east) == kept(west) == [each for each in both if each[1] == BEA])
    eventually(
        lambda: all([person.name for person in inside(server, list_people)] == ["Bea"] for server in (east, west))
    )
    at_east.wait("identity", dancer=ana, name="")
    stored = asyncio.run(everything(Address.of(broker.url, None, broker.key("salsa"))))
    assert b"Bea" in stored and b"Ana" not in stored


def test_a_headset_at_a_gateway_claims_a_body_at_a_station_and_has_a_lesson_of_her_own(
    plain_broker, start, feed, listen, eventually, short_lesson
):
    add_lesson(short_lesson)
    address = Address.of(plain_broker)
    gateway = start(feed=[], services=[join_class(address, "gateway")])
    with Server(listen_on(0), SceneFiles("studio"), feed, services=[join_class(address, "station")]):
        feed.dance(short_lesson.motion, short_lesson.motion)
        phone, other = (listen(gateway, f"role=dancer&tab={tab}") for tab in "ab")
        phone.wait("status", 2)
        phone.ask("claim_body", name="Ana")

        def answer():
            if (claim := phone.all("claim")[-1])["phase"] == "prompt":
                feed.gesture("raise_hand", 2, claim["side"])
            return claim["phase"] == "claimed" and claim["dancer"]

        phone.wait("claim")
        hers = eventually(answer)
        phone.ask("choose_lesson", lesson="short")
        phone.ask("play")
        assert phone.wait("playback", phase="playing", dancer=hers)["music"] == phone.hello["device"]
        phone.wait("score", dancer=hers)
        phone.ask("away", away=True)
        assert phone.wait("state", cause="away")["dancer"] == hers and hers.endswith("-2")
        assert other.all("score") + other.all("progress") + other.all("profile") == []
    phone.wait("status", tracking="gone", dancer=hers)


def unsent(person):
    """An attempt of hers, which the class has yet to get."""
    keep_person(person)
    takes.begin_take(ID)
    takes.add_to_take(ID, b"her very frames")
    add_attempt(Attempt(ID, 1.0, person=person.id, class_name="class", stage="unsent"))


def in_files(folder, *words):
    found = b""
    for path in folder.rglob("*"):
        with suppress(OSError):  # a folder, or a file that the broker has just removed
            found += path.read_bytes()
    return [word for word in words if word in found]


def test_a_deleted_dancer_is_gone_from_the_brokers_files_under_her_old_name_too(
    plain_broker, start, eventually, tmp_path
):
    address, folder = Address.of(plain_broker), tmp_path / "jetstream"
    unsent(first := Person("Anastasia"))
    start(feed=[], services=[join_class(address, "gateway")])
    eventually(lambda: not exchange.unsent_attempts("class"))
    second = rename_person(first.id, "Annunziata")
    traces = b"Anastasia", b"Annunziata", b"her very frames"
    eventually(lambda: len(in_files(folder, *traces)) == 3)
    forget_person(second.id)
    eventually(lambda: not exchange.untold_departures() and not in_files(folder, *traces))
    assert f"\xb0{first.id}\xa7renamed\xc0".encode("latin-1") in asyncio.run(everything(address))


def test_a_server_that_was_off_sends_nothing_of_a_dancer_who_has_been_deleted(plain_broker, start, eventually):
    address, person = Address.of(plain_broker), Person("Anastasia")
    unsent(person)

    async def delete_elsewhere():
        async with Line.to(address) as line:
            await line.store("records", "people", protocol.encode(Departed("another", person.id, None)))

    asyncio.run(delete_elsewhere())
    start(feed=[], services=[join_class(address, "station")])
    eventually(lambda: not list_people() and not exchange.untold_deletions("class"))
    stored = asyncio.run(everything(address))
    assert b"Anastasia" not in stored and b"filed" not in stored and b"deleted" in stored


def test_a_server_that_starts_with_no_broker_says_so_and_works(start, feed, visit):
    with socket.socket() as ours:  # bound and not listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        address = Address.of(f"nats://127.0.0.1:{ours.getsockname()[1]}")
        client = visit(start(services=[join_class(address, "station")]))
        assert "is down. It does not answer" in client.until("notice")["text"]
        feed.show("wave")
        assert client.until("command")["name"] == "change_view"


def test_a_password_is_never_sent_to_a_broker_that_should_have_tls_and_has_none(plain_broker):
    assert "does not use TLS" in asyncio.run(refusal(Address.of(plain_broker.replace("nats://", "tls://a:b@"))))


async def refusal(address):
    with pytest.raises(FAILURES) as failure:
        async with Line.to(address):
            pass
    return explain(failure.value)


async def everything(address):
    async with Line.to(address) as line:
        found = b""
        for stream in ("events", "records"):
            last = await line.store(stream, "class", b"")
            async for message in line.follow(stream, 0):
                found += message.data
                if message.metadata.sequence.stream == last:
                    break
        return found


def test_one_class_cannot_read_or_command_another(broker):
    salsa, tango = (Address.of(broker.url, None, broker.key(name)) for name in ("salsa", "tango"))

    async def try_it():
        async with (
            Line.to(salsa) as ours,
            Line.to(salsa) as also_ours,
            Line.to(replace(tango, class_name="salsa")) as theirs,
        ):
            inboxes = [await line.client.subscribe("vrb.>") for line in (also_ours, theirs)]
            await also_ours.client.flush(), await theirs.client.flush()
            await theirs.client.publish(theirs.subject("heartbeat"), b"from outside")
            await theirs.client.flush()
            parcel = await ours.upload("take", b"private")
            assert (await inboxes[0].next_msg(10)).data == b"private"
            await theirs.client.flush()
            assert inboxes[1].pending_msgs == 0
            assert (await also_ours.download(parcel), await theirs.download(parcel)) == (b"private", None)

    asyncio.run(try_it())


def test_a_wrong_password_or_certificate_is_refused_and_explained(broker, tmp_path):
    salsa, tango = (Address.of(broker.url, None, broker.key(name)) for name in ("salsa", "tango"))

    assert "credentials" in asyncio.run(refusal(replace(salsa, password=tango.password)))
    assert "not trusted" in asyncio.run(refusal(Address.of(broker.url.replace("nats", "tls"))))
    assert salsa.password not in broker.log.read_text() + repr(salsa)
    with pytest.raises(BridgeError, match="key of the class 'salsa'"):
        Address.of(broker.url, "tango", broker.key("salsa"))


def test_a_letter_that_is_sent_twice_is_stored_once(plain_broker):
    async def numbers():
        async with Line.to(Address.of(plain_broker)) as line:
            return [await line.store("events", "class", msgpack.packb(1), name) for name in ("a", "b", "a")]

    assert asyncio.run(numbers()) == [1, 2, 1]


def test_purging_overwrites_every_message_about_her_and_no_other(plain_broker, tmp_path):
    async def purge():
        async with Line.to(Address.of(plain_broker)) as line:
            for about in ["hers", "others", "hers", "hers"] * 5:
                await line.store("events", about, f"words of {about}".encode())
                await line.upload(about, f"frames of {about}".encode() * 20_000)
            await asyncio.gather(*(line.purge(stream, "hers") for stream in ("events", "parcels") * 2))

    asyncio.run(purge())
    assert asyncio.run(everything(Address.of(plain_broker))) == b"words of others" * 5
    assert in_files(tmp_path / "jetstream", b"of hers", b"frames of others") == [b"frames of others"]


def test_only_a_broker_on_this_machine_may_go_without_tls():
    assert Address.of("nats://127.0.0.1").tls is None
    assert Address.of("nats://ana:p%40ss@broker.example:1").tls is not None


@pytest.mark.parametrize("url", ["", "127.0.0.1:4222", "http://127.0.0.1", "nats://127.0.0.1:port", "nats://[::1"])
def test_what_is_not_a_brokers_address_is_refused(url):
    with pytest.raises(BridgeError, match="nats://"):
        Address.of(url)


def test_the_class_clock_trusts_the_quickest_round_trip_and_follows_a_clock_that_is_set():
    clock = ClassClock()
    for sent, there, back in [(0, 0.2, 0.001), (1, 0.001, 0.001), (2, 0.001, 0.3)]:
        clock.note(sent, 500 + sent + there, sent + there + back)
    assert clock.ahead == pytest.approx(500)
    clock.note(3, 4103.005, 3.01)
    assert clock.ahead == pytest.approx(4100)
