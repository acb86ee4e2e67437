"""Identities, pose flow and health for keypoints that another detector found."""

from collections.abc import Iterable, Iterator, Sequence

from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.figure import Figure
from vr_bridge.detect.person import Sighting
from vr_bridge.detect.roster import Roster


def follow_keypoints(
    frames: Iterable[tuple[float, Sequence[Keypoints]]], people: int = 1
) -> Iterator[tuple[float, list[Sighting]]]:
    """For each time and everybody in the picture then, what a `Tracker` would say. Only motion tells them apart."""
    roster, begun = Roster(people), False
    for time, everybody in frames:
        begun |= bool(everybody)
        yield time, roster.step(time, [Figure.of(keypoints) for keypoints in everybody]) if begun else []
