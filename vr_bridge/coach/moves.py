"""A studio's own moves: their file, naming a clip, and naming them as they are danced."""

from collections import deque
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.nearness import softmax
from vr_bridge.body.stream import Pose
from vr_bridge.coach.cutting import AHEAD, STRIDE, Cut, Cutter, Search, cut_take
from vr_bridge.coach.namers import NAMERS, Namer
from vr_bridge.coach.precedents import Precedents
from vr_bridge.coach.traits import HISTORY, TRAITS, clip_of, is_held, moving, traits
from vr_bridge.errors import BridgeError, not_among
from vr_bridge.formats.fitted import read_fitted, write_fitted
from vr_bridge.formats.npz import Arrays
from vr_bridge.models.limited import LimitedNetwork
from vr_bridge.models.network import Network
from vr_bridge.recognize.features import RATE, Ticker, observe

NOTHING = "none"  # the label of examples that are no move, and are never reported as one
CUTTING = ("both", "search", "ctc")
_SURE, _LIKELY, _DOUBTFUL = 0.3, 0.2, 0.05  # confidences. Live asks for more, as a name cannot be taken back
_BESIDE = 3.0  # s
_PATIENCE = 2  # steps for which the best path must have gone on past a move
_WHOLE = 0.6  # the confidence at which a rest is taken for a move's end, and not for a pause in it
_OWN_ARRAYS = ("labels", "sharpness", "least", "ctc")


class Move(msgspec.Struct, frozen=True):
    name: str
    start: float  # s
    end: float
    confidence: float  # from 0 to 1


class Naming(msgspec.Struct, frozen=True):
    label: str
    probabilities: dict[str, float]
    familiar: bool  # false for a clip that is hardly like any move


@dataclass(frozen=True, eq=False)
class Moves:
    """It keeps no state, so dancers and threads may share one."""

    labels: list[str]
    namer: Namer
    sharpness: float  # turns the namer's scores into calibrated log odds
    least: float  # the lowest score of a familiar clip
    cutter: Cutter
    precedents: Precedents
    ctc: NDArray[np.uint8]  # ONNX; empty unless the BiLSTM was trained

    def name(self, motion: Motion) -> Naming:
        """The move that a whole clip shows."""
        scores = self.namer.score(self.namer.embed(traits(clip_of(motion))).mean(0, keepdims=True))[0].astype(float)
        probabilities = dict(zip(self.labels, softmax(self.sharpness * scores).tolist(), strict=True))
        return Naming(self.labels[int(scores.argmax())], probabilities, bool(scores.max() >= self.least))

    def find(self, ticks: Floats, method: str | None = None) -> list[Move]:
        """The moves in unbroken ticks, timed from the first. By default the BiLSTM helps, if there is one."""
        if method not in (None, *CUTTING):
            raise BridgeError(not_among("method", str(method), CUTTING))
        if method in ("both", "ctc") and not self._network:
            raise BridgeError("These moves have no BiLSTM. Train them without --quick, where PyTorch is installed.")
        if len(ticks) < STRIDE:
            return []
        described = traits(ticks)
        heard = self._network(described)[0] if self._network and method != "search" else None
        cuts = cut_take(self.cutter, None if method == "ctc" else described, heard)
        spans = ((cut, cut.start * STRIDE, cut.end * STRIDE) for cut in cuts)
        found = (self.move(cut, ticks[first:stop], first / RATE, _DOUBTFUL) for cut, first, stop in spans)
        return beside_sure_ones([move for move in found if move])

    def move(self, cut: Cut, ticks: Floats, start: float, least: float) -> Move | None:
        """A cut whose `ticks` begin at `start`, without the stillness at its ends, if it is worth reporting."""
        if self.labels[cut.label].lower() == NOTHING or cut.confidence < least:
            return None
        part = moving(ticks)
        confidence = cut.confidence * self.precedents.trust(traits(ticks[part]), cut.label)
        if confidence < least:
            return None
        return Move(self.labels[cut.label], start + part.start / RATE, start + (part.stop - 1) / RATE, confidence)

    @cached_property
    def _network(self) -> Network | None:
        return LimitedNetwork(self.ctc.tobytes()) if self.ctc.size else None


def beside_sure_ones(moves: list[Move]) -> list[Move]:
    """Moves come in runs, so a doubtful one is believed beside a sure one, but not by itself in other dance."""
    starts, ends = np.reshape([(move.start, move.end) for move in moves if move.confidence >= _SURE], (-1, 2)).T
    return [move for move in moves if ((starts < move.end + _BESIDE) & (ends > move.start - _BESIDE)).any()]


class MoveSpotter:
    """Names one dancer's moves as she makes them, each once, soon after it ends. Only a sure one starts a run."""

    def __init__(self, moves: Moves) -> None:
        self._moves, self._ticker = moves, Ticker()
        self._begin(0.0)

    def step(self, pose: Pose) -> Move | None:
        for tick, fresh in self._ticker.step(pose.time, observe(pose.positions, pose.inferred)):
            if fresh:
                self._begin(pose.time)
            self._ticks.append(tick)
            self._count += 1
            if self._count % STRIDE == 0:
                recent = np.array([self._ticks[-back] for back in range(min(self._count, HISTORY + STRIDE), 0, -1)])
                self._search.step(self._moves.cutter.responses(traits(recent)[-STRIDE:])[0])
                self._look(is_held(recent))
        return self._waiting.popleft() if self._waiting else None

    def _begin(self, time: float) -> None:
        self._search = Search(self._moves.cutter, forgetful=True)
        self._ticks: deque[Floats] = deque(maxlen=(2 * self._search.memory + AHEAD) * STRIDE)
        self._waiting: deque[Move] = deque()
        self._start, self._count = time, 0  # the first tick's time, and how many there have been
        self._told = Cut(0, 0, -1, 0)  # the last move that was named
        self._run_ends = time  # until when a move may start that is only likely

    def _look(self, resting: bool) -> None:
        """A move is over once the best path has gone on past it, or once it looks whole and she has come to rest."""
        path = self._search.path
        for cut in path.cuts():
            over = cut.end <= path.steps - _PATIENCE or (resting and cut.confidence > _WHOLE)
            again = cut.label == self._told.label
            new = cut.start >= self._told.end - 2 if again else cut.start + cut.end > 2 * self._told.end
            if over and new and cut.end > self._told.end:
                first, forgotten = max(cut.start, self._told.end) * STRIDE, self._count - len(self._ticks)
                ticks = np.array(self._ticks)[first - forgotten : cut.end * STRIDE - forgotten]
                start = self._start + first / RATE
                if move := self._moves.move(cut, ticks, start, _LIKELY if start < self._run_ends else _SURE):
                    self._waiting.append(move)
                    self._told = cut
                    if move.confidence >= _SURE:
                        self._run_ends = move.end + _BESIDE


def write_moves(path: Path, moves: Moves) -> None:
    arrays: dict[str, Any] = {name: getattr(moves, name) for name in _OWN_ARRAYS}
    for prefix, part in (("namer", moves.namer), ("cutter", moves.cutter), ("precedents", moves.precedents)):
        arrays |= {f"{prefix}_{field.name}": getattr(part, field.name) for field in fields(part)}
    method = next(name for name, kind in NAMERS.items() if isinstance(moves.namer, kind))
    write_fitted(path, "moves", {**arrays, "method": method})


def read_moves(path: Path) -> Moves:
    def build(arrays: Arrays) -> Moves:
        kind, labels = NAMERS[str(arrays["method"])], [str(label) for label in arrays["labels"]]
        namer = kind(*(arrays[name] for name in _names("namer", kind)))
        cutter = Cutter(*(arrays[name] for name in _names("cutter", Cutter)))
        precedents = Precedents(*(arrays[name] for name in _names("precedents", Precedents)))
        sharpness, least = float(arrays["sharpness"]), float(arrays["least"])
        moves = Moves(labels, namer, sharpness, least, cutter, precedents, arrays["ctc"])
        still = np.zeros((STRIDE, TRAITS), np.float32)
        scores = namer.score(namer.embed(still))
        for label in range(len(labels)):
            precedents.trust(still, label)
        if not (
            scores.shape[1] == len(cutter.lengths) == len(labels)
            and 1 < min(cutter.lengths) <= max(cutter.lengths) < 1000
        ):
            raise ValueError("the labels do not agree")
        moves.find(np.ones((STRIDE, 12, 4), np.float32))
        return moves

    parts = [("cutter", Cutter), ("precedents", Precedents), *(("namer", kind) for kind in NAMERS.values())]
    names = [name for part in parts for name in _names(*part)]
    return read_fitted(path, "moves", ["method", *_OWN_ARRAYS, *names], build)


def _names(prefix: str, kind: type) -> list[str]:
    return [f"{prefix}_{field.name}" for field in fields(kind)]
