"""Recording examples live, with a countdown."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Pose
from vr_bridge.client import Client
from vr_bridge.errors import BridgeError
from vr_bridge.learn.teach import Example, teach
from vr_bridge.pipeline.result import Result

Record = Callable[[float], list[Pose]]  # the poses of the next so many seconds
_FIRST_COUNT, _COUNT = 5, 3  # s; she needs longer the first time, to walk from the keyboard to her place
_MOST_MISSES = 3


def rehearse(
    name: str, record: Record, count: int, seconds: float, held: bool | None, say: Callable[[str, bool], None]
) -> list[Example]:
    """`count` usable examples; one that fails is taken again. `say` gets a line, and whether to sound a signal."""
    examples: list[Example] = []
    misses = 0
    while len(examples) < count:
        label = f"example {len(examples) + 1}"
        say(f"{label.capitalize()} of {count}. Stand ready.", False)
        for left in range(_COUNT if examples or misses else _FIRST_COUNT, 0, -1):
            say(f"  {left}", False)
            record(1)
        say("  Go!", True)
        poses = record(seconds)
        try:
            if not poses:
                raise BridgeError(f"The dancer is never seen in {label}.")
            example = label, Motion.from_poses([pose.time for pose in poses], poses)
            teach(name, [example], held)
            examples.append(example)
        except BridgeError as error:
            if (misses := misses + 1) == _MOST_MISSES:
                raise
            say(f"{error} Once more.", False)
    return examples


def through_server(client: Client, request: protocol.Teach, say: Callable[[str, bool], None]) -> list[str]:
    """Have a running server teach it, so that the stage and her headset count her in. Gives the warnings."""
    client.subscribe(types=["status", "teaching"])
    say("Go to your spot. The stage counts you in once it sees you.", False)
    seen = (news.dancer for news in client if isinstance(news, protocol.Status) and news.tracking == "tracked")
    if dancer := next(seen, ""):
        client.ask(replace(request, dancer=dancer))
        try:
            for news in client:
                if isinstance(news, protocol.Teaching) and news.dancer == dancer and news.seq > client.hello.seq:
                    if news.phase == "done":
                        return news.warnings
                    if news.phase == "failed":
                        raise BridgeError(news.text)
                    say(news.text, news.phase == "recording")
        except KeyboardInterrupt:
            with suppress(BridgeError):  # the server has gone
                client.ask(protocol.Stop(dancer=dancer))
            raise
    raise BridgeError("The server stopped before the gesture was taught.")


def from_results(results: Iterator[Result]) -> Record:
    def record(seconds: float) -> list[Pose]:
        poses: list[Pose] = []
        start = None
        for result in results:
            start = result.time if start is None else start
            poses += [dancer.pose for dancer in result.dancers[:1] if dancer.pose]
            if result.time - start >= seconds:
                return poses
        raise BridgeError("The source ended before all the examples were recorded.")

    return record
