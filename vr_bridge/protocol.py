"""The messages of the stream, defined once. web_client/src/protocol.ts is generated from them.

Each is a MessagePack map with a string `type`, in one binary WebSocket message. Readers ignore unknown types and
fields. Space is in metres, right-handed, with Y up and the floor at y = 0.
"""

from typing import Any, ClassVar, Literal, TypeAlias, get_args

import msgspec

VERSION = 1
DEFAULT_PORT = 8765
FRESH_FOR = 2.0  # s after its capture time; past this a command is stale, and nobody sends it or acts on it

Role: TypeAlias = Literal["instructor", "watcher"]
EVERYONE: frozenset[Role] = frozenset(get_args(Role))
INSTRUCTORS: frozenset[Role] = frozenset({"instructor"})

Vector: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]  # x, y, z, w
Side: TypeAlias = Literal["left", "right", "both"]
View: TypeAlias = Literal["front", "side", "behind", "above", "mirror"]
Topic: TypeAlias = Literal["camera", "scene", "gestures"]
Arguments: TypeAlias = dict[str, str | bool | int | float]
RequestId: TypeAlias = int | float | str | None


class Skeleton(msgspec.Struct, frozen=True):
    """The standard figure. A pose's lists are in the order of `joints`."""

    joints: list[str]
    parents: list[int]  # -1 for the Hips
    offsets: list[Vector]  # from the parent in the T-pose; the Hips from the floor


class Stage(msgspec.Struct, frozen=True):
    """How a scene looks. Colours are #rrggbb."""

    view: View = "front"
    backdrop: str = "#14162b"
    floor: str = "#b98a5e"
    accent: str = "#ff7a59"
    guide: bool = False  # whether to list every gesture, with its demonstration


class Binding(msgspec.Struct, frozen=True):
    """The command that a gesture gives in one state."""

    command: str
    args: Arguments = {}
    cooldown: float = 1.0  # s before the same dancer can give it again


class GestureInfo(msgspec.Struct, frozen=True):
    """A gesture that the server knows."""

    name: str
    how: str
    held: bool  # a held pose, and not a movement
    on: bool = True


class SceneInfo(msgspec.Struct, frozen=True):
    """The scene as it stands."""

    name: str
    title: str
    stage: Stage
    state: str
    states: dict[str, dict[str, Binding]]  # by state, then by gesture
    gestures: list[GestureInfo]
    scenes: list[str]  # the names that `set_scene` takes


class Message(msgspec.Struct, tag_field="type", kw_only=True):
    roles: ClassVar[frozenset[Role]] = EVERYONE  # who may receive a server's message, or send a request


class ServerMessage(Message, kw_only=True):
    time: float  # s on the server's monotonic clock: the capture time where there is a frame, and otherwise now
    dancer: str = ""  # unique across machines; empty for what concerns the whole room


class Hello(ServerMessage, tag="hello", kw_only=True):
    """The first message. The missed events follow if `resumed`, and otherwise the present state does."""

    protocol: int
    run: str
    role: Role
    skeleton: Skeleton
    scene: SceneInfo
    seq: int  # of the latest event
    resumed: bool


class Pose(ServerMessage, tag="pose", kw_only=True):
    """One dancer in one frame. A newer pose replaces an unsent one."""

    root: Vector
    rotations: list[Quaternion]  # local; identity is the T-pose
    positions: list[Vector]
    confidence: list[float]
    inferred: list[bool]  # true where the camera did not see the joint
    contacts: tuple[bool, bool]  # whether the left and the right foot are planted


class Hold(ServerMessage, tag="hold", kw_only=True):
    """A held pose on its way to becoming a gesture. Progress 0 says that it was let go."""

    name: str
    progress: float


class Event(ServerMessage, kw_only=True):
    seq: int = 0  # counts a run's events from 1


class Gesture(Event, tag="gesture", kw_only=True):
    """A gesture that has just been made, whether or not the scene binds it."""

    name: str
    side: Side
    confidence: float


class Command(Event, tag="command", kw_only=True):
    """What the scene makes of a gesture."""

    name: str
    args: Arguments
    gesture: str


class Status(Event, tag="status", kw_only=True):
    """How well a dancer is seen. A lost dancer may come back; one who is gone is forgotten."""

    tracking: Literal["tracked", "lost", "gone"]
    cropped: list[str]  # which of "feet", "hands" and "head" are out of the picture
    dim: bool  # badly lit
    text: str  # what to tell her; empty when all is well


class Notice(Event, tag="notice", kw_only=True):
    """A problem of the whole room. It stands until a notice with the same topic and no text."""

    topic: Topic
    text: str


class Scene(Event, tag="scene", kw_only=True):
    """The scene, its state or its gestures have changed."""

    scene: SceneInfo


class Ok(ServerMessage, tag="ok", kw_only=True):
    """The request was carried out."""

    id: RequestId


class Error(ServerMessage, tag="error", kw_only=True):
    """The request was refused."""

    id: RequestId
    text: str


class Request(Message, kw_only=True):
    id: RequestId = None  # comes back in the `ok` or `error`


class Ping(Request, tag="ping", kw_only=True):
    """Asks for the server's clock, which is the `time` of the `ok`."""


class Subscribe(Request, tag="subscribe", kw_only=True):
    """Narrows the stream to some dancers or types; nil means all."""

    dancers: list[str] | None = None
    types: list[str] | None = None

    def admits(self, message: ServerMessage) -> bool:
        """The greeting and answers always pass, and what concerns the whole room passes any choice of dancers."""
        return isinstance(message, Hello | Ok | Error) or (
            (self.dancers is None or not message.dancer or message.dancer in self.dancers)
            and (self.types is None or type_of(type(message)) in self.types)
        )


class SetScene(Request, tag="set_scene", kw_only=True):
    """Opens one of the server's scenes, in its starting state."""

    roles = INSTRUCTORS
    scene: str


class SetState(Request, tag="set_state", kw_only=True):
    """Puts the scene in one of its states."""

    roles = INSTRUCTORS
    state: str


class SwitchGestures(Request, tag="switch_gestures", kw_only=True):
    """Switches the named gestures on or off; nil means all."""

    roles = INSTRUCTORS
    on: bool
    names: list[str] | None = None


class Demonstration(msgspec.Struct, frozen=True):
    """The standard figure making a gesture: the body of `GET /demonstrations/NAME`."""

    times: list[float]
    roots: list[Vector]
    rotations: list[list[Quaternion]]


Streamed: TypeAlias = Pose | Hold | Gesture | Command | Status | Notice | Scene
FromServer: TypeAlias = Hello | Streamed | Ok | Error
FromClient: TypeAlias = Ping | Subscribe | SetScene | SetState | SwitchGestures

encode = msgspec.msgpack.Encoder().encode


def type_of(kind: type[Message]) -> str:
    """The `type` that these messages have on the wire."""
    return str(kind.__struct_config__.tag)


def is_stale(message: FromServer, now: float) -> bool:
    """Whether this is a command that comes too late to act on."""
    return isinstance(message, Command) and now - message.time > FRESH_FOR


class Envelope(msgspec.Struct, frozen=True):
    """What can be read of any message, known or not."""

    type: str
    id: RequestId = None
    protocol: Any = None


_ENVELOPE = msgspec.msgpack.Decoder(Envelope)
_FROM_SERVER, _FROM_CLIENT = (
    {type_of(kind): msgspec.msgpack.Decoder(kind) for kind in get_args(union)} for union in (FromServer, FromClient)
)


def peek(data: bytes) -> Envelope:
    """Raises `msgspec.DecodeError` for anything but a map with a string `type`, as the two readers below do."""
    try:
        return _ENVELOPE.decode(data)
    except (RecursionError, UnicodeDecodeError) as error:
        raise msgspec.DecodeError(str(error)) from error


def read_message(data: bytes) -> FromServer | None:
    """A server's message, or None for an unknown type."""
    decoder = _FROM_SERVER.get(peek(data).type)
    return decoder.decode(data) if decoder else None


def read_request(data: bytes) -> FromClient | None:
    """A client's message, or None for an unknown type."""
    decoder = _FROM_CLIENT.get(peek(data).type)
    try:
        return decoder.decode(data) if decoder else None
    except UnicodeDecodeError as error:
        raise msgspec.DecodeError(str(error)) from error
