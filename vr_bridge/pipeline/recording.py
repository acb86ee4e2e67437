"""Collects results into takes."""

from array import array
from collections import defaultdict

import numpy as np

from vr_bridge.body.motion import Motion
from vr_bridge.pipeline.result import Result

_NOBODY = {name: column[0] for name, column in vars(Motion.from_poses([0], [None])).items() if name != "times"}
_ROW = np.dtype([(name, bool if value.dtype == bool else "f4", value.shape) for name, value in _NOBODY.items()])


class Recording:
    """Keeps 730 bytes a pose. With `solo`, whoever is followed counts as dancer 1, however often she leaves."""

    def __init__(self, solo: bool) -> None:
        self._solo = solo
        self._times = array("d")
        self._frames: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
        self._rows: defaultdict[int, bytearray] = defaultdict(bytearray)

    @property
    def dancers(self) -> list[int]:
        """Those who have had a pose."""
        return sorted(self._rows)

    def add(self, result: Result) -> None:
        for dancer in result.dancers:
            if dancer.pose is not None:
                number = 1 if self._solo else dancer.id
                self._frames[number].append(len(self._times))
                self._rows[number] += np.array(tuple(getattr(dancer.pose, name) for name in _NOBODY), _ROW).tobytes()
        self._times.append(result.time)

    def take(self, dancer: int) -> Motion:
        """A frame for each result, with NaN where she had no pose."""
        rows = np.full(len(self._times), np.array(tuple(_NOBODY.values()), _ROW))
        rows[self._frames[dancer]] = np.frombuffer(self._rows[dancer], _ROW)
        return Motion(np.array(self._times), *(rows[name] for name in _NOBODY))
