"""Finding dancers and following them from frame to frame."""

import math
import os
from concurrent.futures import ThreadPoolExecutor

import cv2

from vr_bridge.body.frame import Frame
from vr_bridge.detect.figure import Figure
from vr_bridge.detect.networks import LandmarkReader
from vr_bridge.detect.person import Person, Sighting
from vr_bridge.detect.region import Region
from vr_bridge.detect.roster import MOST_PEOPLE, Roster
from vr_bridge.detect.search import Search
from vr_bridge.models.blazepose import BlazePose, load_blazepose

__all__ = ["MOST_PEOPLE", "Sighting", "Tracker"]

_FOLLOWING, _FINDING, _GUESSING = 0.5, 0.8, 0.97  # the presence that it takes to believe in a figure


class Tracker:
    """Follows up to `people` dancers through one source's frames, whose times must rise. Close it afterwards.

    It holds OpenCV to one thread for the whole process, as that pool spins while idle.
    """

    def __init__(self, networks: BlazePose | None = None, people: int = 1) -> None:
        cv2.setNumThreads(1)
        self._roster = Roster(people)
        self._networks = networks or load_blazepose()
        self._search = Search(self._networks.detector)
        self._readers = [LandmarkReader(self._networks.landmarks)]
        self._pool = ThreadPoolExecutor(min(people, os.cpu_count() or 1), "detect")
        self._last = -math.inf  # the time of the frame before

    def step(self, frame: Frame) -> list[Sighting]:
        """Every remembered dancer, seen or not, in the order of their identities."""
        figures = self._read_all(frame, self._expected(frame.time), _FOLLOWING)
        hunches = []
        if self._search.is_due(frame, self._pause(frame.time)):
            figures += self._look(frame, figures)
            hunches = self._guess(frame)
        self._last = frame.time
        return self._roster.step(frame.time, figures, hunches)

    def close(self) -> None:
        """End the tracker's threads."""
        self._pool.shutdown()

    def _expected(self, time: float) -> list[Region]:
        """The squares of the dancers, and of whoever may be about to become one."""
        roster = self._roster
        people = [dancer for dancer in roster.dancers if self._is_sought(dancer, time)]
        vacancy = sum(dancer.seen == self._last for dancer in roster.dancers) < roster.places
        for other in roster.bystanders:
            if other.seen == self._last and time - other.arrived < (1.5 if vacancy else 0.35):
                people.append(other)
        return [region for person in people[: roster.places + 1] if (region := person.region(time))]

    def _is_sought(self, dancer: Person, time: float) -> bool:
        """Every frame at first, and less often the longer she has been away."""
        away = self._last - dancer.seen
        pause = 0.2 if away < 4 else 2.0
        return away < 1 or time // pause != self._last // pause

    def _pause(self, time: float) -> float:
        """Seconds between looks for other people."""
        dancers = self._roster.dancers
        if any(0 < self._last - dancer.seen < 1.5 for dancer in dancers):
            return 0.1
        here = sum(dancer.seen == self._last for dancer in dancers)
        if here < self._roster.places:
            return 0.5 if here else 0.25
        return 1.0 if any(self._roster.in_doubt(dancer, time) for dancer in dancers) else 3.0

    def _look(self, frame: Frame, known: list[Figure]) -> list[Figure]:
        regions: list[Region] = []
        for region in self._search.look(frame):
            if not any(region.is_near(other, 0.1) for other in [*regions, *(f.region for f in known if f.region)]):
                regions.append(region)
        return self._read_all(frame, regions[: self._roster.places + 2], _FINDING)

    def _guess(self, frame: Frame) -> list[Figure]:
        settled = [dancer for dancer in self._roster.dancers if not self._roster.in_doubt(dancer, frame.time)]
        if sum(dancer.seen == self._last for dancer in settled) == self._roster.places:
            return []
        return self._read_all(frame, [self._search.guess(frame)], _GUESSING)

    def _read_all(self, frame: Frame, regions: list[Region], presence: float) -> list[Figure]:
        """Each dancer's square goes to an interpreter of its own."""
        lanes = min(len(regions), self._roster.places)
        while len(self._readers) < lanes:
            self._readers.append(LandmarkReader(self._networks.landmarks))

        def read(lane: int) -> list[Figure | None]:
            return [self._readers[lane].find(frame, region, presence) for region in regions[lane::lanes]]

        found = self._pool.map(read, range(lanes)) if lanes > 1 else map(read, range(lanes))
        return [figure for lane in found for figure in lane if figure]
