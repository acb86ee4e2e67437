"""What every part of the room shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from vr_bridge import protocol
from vr_bridge.room.chores import Chores
from vr_bridge.room.director import Director
from vr_bridge.room.lesson_catalog import LessonCatalog
from vr_bridge.room.player import Player
from vr_bridge.room.register import Register


@dataclass(eq=False)
class Context:
    director: Director
    chores: Chores
    register: Register
    catalog: LessonCatalog
    player: Player  # the class's. In a solo room it is the one dancer's too
    clock: Callable[[], float]
    post: Callable[[protocol.Streamed], None]
    post_pose: Callable[[str, bytes], None]
    notify: Callable[[protocol.Topic, str], None]
    solo: bool  # there is never more than one dancer, so she needs no raised hand, and leads the class herself
    cameras: Sequence[str]  # their names, by source
    locked: bool = False
    attended: bool = False  # whether a headset claims a body, or a desk is open
    clapping: float = 0.0  # when the clicks of the class's clap-along end, if this server started it
    music: str = ""  # the device that the instructor chose
    desk: str = ""  # the latest instructor's device to connect, to play music that nobody else can
    station: str = "This computer"
    class_name: str = ""  # empty with no bus
    connected: set[str] = field(default_factory=set)  # devices, on every server of the class
    worn: set[str] = field(default_factory=set)  # those of them that claim a body and are not away
