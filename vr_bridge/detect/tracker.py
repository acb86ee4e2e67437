"""Finding dancers and following them from frame to frame."""

from dataclasses import dataclass

from vr_bridge.body.frame import Frame
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.health import Health
from vr_bridge.detect.networks import LandmarkReader, PersonDetector
from vr_bridge.detect.region import Region
from vr_bridge.models.blazepose import BlazePose, load_blazepose

MOST_PEOPLE = 8


@dataclass(frozen=True, slots=True)
class Sighting:
    """One dancer in one frame."""

    identity: int  # from 1; hers for as long as the tracker remembers her
    keypoints: Keypoints | None  # None while she is not seen
    health: Health


class Tracker:
    def __init__(self, networks: BlazePose | None = None, people: int = 1) -> None:
        networks = networks or load_blazepose()
        self._detector, self._reader = PersonDetector(networks.detector), LandmarkReader(networks.landmarks)
        self._region: Region | None = None

    def step(self, frame: Frame) -> list[Sighting]:
        """Everyone who is remembered, seen or not, in the order of their identities."""
        width, height = frame.size
        if self._region is None:
            for region in self._detector.find(frame, Region(width / 2, height / 2, max(width, height)))[:1]:
                self._region = self._reader.read(frame, region).region
        if self._region is None:
            return []
        reading = self._reader.read(frame, self._region)
        self._region = reading.region if reading.presence > 0.5 else None
        return [Sighting(1, reading.keypoints if self._region else None, Health(lost=self._region is None))]

    def close(self) -> None:
        """End the tracker's threads."""
