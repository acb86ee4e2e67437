"""Finding dancers and following them from frame to frame."""

import os
from concurrent.futures import ThreadPoolExecutor

import cv2

from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import Landmark
from vr_bridge.detect.figure import Figure
from vr_bridge.detect.networks import LandmarkReader
from vr_bridge.detect.person import Person, Sighting
from vr_bridge.detect.region import Region
from vr_bridge.detect.roster import MOST_PEOPLE, Roster
from vr_bridge.detect.search import Search
from vr_bridge.models.blazepose import BlazePose, load_blazepose

__all__ = ["MOST_PEOPLE", "Sighting", "Tracker"]

_FOLLOWING, _RETURNING, _FINDING = 0.3, 0.8, 0.97  # the presence that it takes to believe in a figure


class Tracker:
    """Follows up to `people` dancers through one source's frames, whose times must rise. Close it afterwards.

    It holds OpenCV to one thread for the whole process, as that pool spins while idle.
    """

    def __init__(self, networks: BlazePose | None = None, people: int = 1) -> None:
        cv2.setNumThreads(1)
        self._roster = Roster(people)
        self._networks = networks or load_blazepose()
        self._search = Search(self._networks.detector)
        self._readers = [LandmarkReader(self._networks)]
        self._lanes = min(people, os.cpu_count() or 1)
        self._pool = ThreadPoolExecutor(self._lanes, "detect")

    def step(self, frame: Frame) -> list[Sighting]:
        """Every remembered dancer, seen or not, in the order of their identities."""
        figures, hunches = self._read_all(frame, self._expected(frame.time)), []
        if self._search.is_due(frame, self._pause()):
            figures += self._look(frame, figures)
            if sum(not self._roster.in_doubt(dancer) for dancer in self._in_view()) < self._roster.places:
                hunches = self._guess(frame)
        return self._roster.step(frame.time, figures, hunches)

    def close(self) -> None:
        """End the tracker's threads."""
        self._pool.shutdown()

    def _in_view(self) -> list[Person]:
        return [dancer for dancer in self._roster.dancers if dancer.seen == self._roster.time]

    def _expected(self, time: float) -> list[tuple[Region, float]]:
        """The squares of the dancers, and of whoever may be about to become one."""
        roster, last = self._roster, self._roster.time
        people = []
        for dancer in roster.dancers:
            pause = 0.2 if last - dancer.seen < 4 else 2.0
            if last - dancer.seen < 1 or time // pause != last // pause:
                people.append((dancer, _FOLLOWING if dancer.seen == last else _RETURNING))
        others = [other for other in roster.bystanders if other.seen == last and (other.wanted or other.stands_in)]
        people += [(other, _FINDING) for other in others[: roster.places]]
        return [(region, presence) for person, presence in people if (region := person.region(time))]

    def _pause(self) -> float:
        """Seconds between looks for other people."""
        roster, here = self._roster, self._in_view()
        if any(0 < roster.time - dancer.seen < 1.5 for dancer in roster.dancers):
            return 0.1
        if len(here) < roster.places:
            return 0.25
        doubted = [dancer.prominence for dancer in here if roster.in_doubt(dancer)]
        if not doubted:
            return 3.0  # only to know the bystanders
        rivals = [other.prominence for other in roster.bystanders if roster.time - other.seen < 1]
        return 0.25 if max(rivals, default=0) > min(doubted) else 1.0

    def _look(self, frame: Frame, known: list[Figure]) -> list[Figure]:
        regions: list[Region] = []
        for region in self._search.look(frame):
            if not any(
                region.is_near(other, 0.1) for other in [*regions, *(f.reading.region for f in known if f.reading)]
            ):
                regions.append(region)
        return self._read_all(frame, [(region, _RETURNING) for region in regions[: self._roster.places + 2]])

    def _guess(self, frame: Frame) -> list[Figure]:
        """With no face to vouch for it, a figure must show most of a body."""
        figures = self._read_all(frame, [(self._search.guess(frame), _FINDING)])
        return [figure for figure in figures if (figure.keypoints.visibility[Landmark.LeftShoulder :] > 0.5).sum() > 8]

    def _read_all(self, frame: Frame, squares: list[tuple[Region, float]]) -> list[Figure]:
        """The squares are shared out among the cores, each with an interpreter of its own."""
        lanes = min(len(squares), self._lanes)
        while len(self._readers) < lanes:
            self._readers.append(LandmarkReader(self._networks))

        def read(lane: int) -> list[Figure | None]:
            return [self._readers[lane].find(frame, region, presence) for region, presence in squares[lane::lanes]]

        found = self._pool.map(read, range(lanes)) if lanes > 1 else map(read, range(lanes))
        return [figure for lane in found for figure in lane if figure]
