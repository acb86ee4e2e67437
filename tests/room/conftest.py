from dataclasses import replace
from importlib.resources import files

import msgpack
import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.body.skeleton import REST
from vr_bridge.body.stream import Gesture, Pose
from vr_bridge.detect.health import Health
from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import built_in
from vr_bridge.formats.scene import Scene, read_scene
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.protocol import Binding, GestureInfo, Stage
from vr_bridge.room.director import Director
from vr_bridge.room.lesson_catalog import describe
from vr_bridge.room.outbox import Outbox
from vr_bridge.room.room import Room
from vr_bridge.store import people
from vr_bridge.store.lessons import add_lesson, lesson_paths, load_lesson

STATES = {
    "menu": {"wave": Binding("zoom_in", {"factor": 2}, cooldown=3), "raise_hand": Binding("dance")},
    "dancing": {"cross_overhead": Binding("menu")},
}
GESTURES = [GestureInfo(name, "", gesture.held) for name, gesture in built_in().items()]


def scene_named(name):
    if name == "test":
        return Scene("test", "Test", Stage(), "menu", STATES)
    return read_scene(files("vr_bridge.scenes") / name / "scene.toml", name, GESTURES)


class Rehearsal:
    """A room on a clock that the test moves, with its chores done on the spot."""

    standing = Pose(0, REST, np.tile([0.0, 0, 0, 1], (22, 1)), np.ones(22), np.arange(22) > 19, np.array([True, False]))

    def __init__(self, scene="studio", solo=False):
        self.now = 100.0
        director = Director(scene_named, scene_named(scene), GESTURES)
        self.room = Room(director, lambda: self.now, lambda event: None, solo, ["camera"])
        self.cast = {}  # by id: how late she follows her lesson, or None while she is not seen
        self.look()

    def look(self):
        """As the server does now and then."""
        self.room.context.register.reload()
        for departure in people.take_departures(False):
            self.room.succeed(*departure)
        self.chores()

    def offer(self, *lessons):
        names = [add_lesson(lesson) for lesson in lessons]
        self.room.context.catalog.stock({n: (describe(n, load_lesson(n)), lesson_paths()[n]) for n in names})
        self.lesson = lessons[0]
        return self

    def chores(self):
        chores = self.room.context.chores
        while queue := chores.disk or chores.slow:
            chore = queue.popleft()
            try:
                outcome = chore.job()
            except BridgeError as error:
                chore.failed(str(error))
            else:
                chore.then(outcome)
            self.room.tick()

    def join(self, role="instructor", device="", label="", **resume):
        outbox = Outbox(role, lambda: None, device, label)
        self.room.join(outbox, **resume)
        return outbox

    def ask(self, outbox, request):
        self.room.ask(request, outbox)
        self.chores()

    def step(self, *dancers, after=0.1):
        self.now += after
        posed = (replace(d, pose=d.pose and replace(d.pose, time=self.now)) for d in dancers)
        self.room.step(Result(self.now, tuple(posed)))
        if self.room.busy:  # as the server does, so that a room that wrongly rests fails its tests
            self.room.tick()
        self.chores()

    def make(self, gesture, dancer=1, after=0.1, late=0):
        made = Gesture(self.now + after - late, gesture, np.float32(0.75), "left")
        self.step(*(Dancer(i, pose=self.standing, gestures=(made,) * (i == dancer)) for i in {1, dancer}), after=after)

    def enter(self, *dancers, late=0.0):
        self.cast |= dict.fromkeys(dancers, late)
        self.wait(0.1)

    def wait(self, seconds, gestures=None, confusable=()):
        """The cast dance whatever lesson plays for them. `gestures` are names and sides, by dancer, made at once."""
        for frame in range(round(seconds * 15)):
            made = {who: (Gesture(self.now + 1 / 15, n, 0.9, side),) for who, (n, side) in (gestures or {}).items()}
            self.step(
                *(
                    Dancer(
                        who,
                        None,
                        self._pose(who),
                        made.get(who, ()) * (frame == 0),
                        (),
                        Health(confusable=who in confusable),
                    )
                    for who in sorted(self.cast)
                ),
                after=1 / 15,
            )

    def gesture(self, name, dancer=1, side="left"):
        """After two quiet seconds."""
        self.wait(2)
        self.wait(0.1, {dancer: (name, side)})

    def headset(self, device, dancer, name=""):
        """A dancer's client that has claimed this body."""
        client = self.join("dancer", device)
        self.ask(client, protocol.ClaimBody(name=name))
        for _ in range(3):
            if self.claim(device).phase != "claimed":
                self.answer(device, dancer)
        assert self.claim(device).dancer == self.name(dancer)
        return client

    def answer(self, device, *dancers):
        while self.claim(device).phase != "prompt":
            self.wait(0.1)
            assert self.now < 1000
        self.wait(1)
        self.wait(1, dict.fromkeys(dancers, ("raise_hand", self.claim(device).side)))

    def name(self, dancer):
        return self.room.dancer_name(dancer)

    def claim(self, device):
        return self.room.event_log.latest(protocol.Claim, device)

    def identity(self, dancer):
        return self.room.event_log.latest(protocol.Identity, self.name(dancer))

    def state(self, dancer):
        """As a client that joins now works it out."""
        hello, *states = self.read(self.join(), "hello", "state")
        return next((s["state"] for s in states if s["dancer"] == self.name(dancer)), hello["scene"]["state"])

    def playback(self, dancer):
        own = self.room.event_log.latest(protocol.Playback, self.name(dancer))
        return own if own and own.lesson else self.room.event_log.latest(protocol.Playback)

    def read(self, outbox, *types):
        messages = [msgpack.unpackb(data) for data in outbox.take(self.now)]
        return [message for message in messages if not types or message["type"] in types]

    def names(self, outbox, kind="command"):
        return [message["name"] for message in self.read(outbox, kind)]

    def _pose(self, dancer):
        if (late := self.cast[dancer]) is None:
            return None
        if not (playback := self.playback(dancer)) or playback.phase != "playing":
            return self.standing
        place, motion = (
            playback.position + (self.now + 1 / 15 - late - playback.time) * playback.speed,
            self.lesson.motion,
        )
        frame = np.abs(motion.times - max(place, playback.cue)).argmin()
        return replace(
            self.standing,
            positions=motion.positions[frame],
            rotations=motion.rotations[frame],
            inferred=np.zeros(22, bool),
        )


@pytest.fixture
def rehearse():
    return Rehearsal
