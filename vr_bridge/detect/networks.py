"""Running BlazePose: a person detector for the whole picture, and a landmark network for one person's square."""

from typing import cast

import cv2
import numpy as np

from vr_bridge.body.arrays import Floats, Image, length, smoothstep
from vr_bridge.body.camera import Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import Landmark
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.appearance import Appearance
from vr_bridge.detect.figure import Figure, Reading
from vr_bridge.detect.heatmaps import refine, sigmoid
from vr_bridge.detect.region import Region
from vr_bridge.detect.window import CELLS, WHOLE, Extent
from vr_bridge.models.blazepose import BlazePose
from vr_bridge.models.litert import LiteNetwork


def _anchors(grid: int, each: int) -> Floats:
    centres = (np.indices((grid, grid))[::-1].reshape(2, -1).T + 0.5) / grid
    return np.repeat(centres, each, axis=0)


_ANCHORS = np.concatenate([_anchors(28, 2), _anchors(14, 2), _anchors(7, 6)])
_SIDE = 256  # pixels of the landmark network's square
_CELL = _SIDE // CELLS


class PersonDetector(LiteNetwork):
    def __init__(self, model: bytes) -> None:
        super().__init__(model, black=-1.0)

    def find(self, frame: Frame, within: Region) -> list[Region]:
        """Everyone whose head shows in a square of the frame, the surest first."""
        boxes, logits = self.run(_brightened(frame.crop(within.placement, (224, 224))))
        hits = np.flatnonzero(logits[:, 0] > -0.5)
        hits = hits[np.argsort(-logits[hits, 0])]
        scores, boxes = sigmoid(logits[hits, 0]), boxes[hits].reshape(-1, 6, 2) / 224
        faces, widths = boxes[:, 0] + _ANCHORS[hits], boxes[:, 1, 0]
        guides = boxes[:, 2:4] + _ANCHORS[hits, None]
        regions, left = [], np.ones(len(hits), bool)
        while left.any():
            best = left.argmax()
            same = left & (length(faces - faces[best])[:, 0] <= 0.5 * abs(widths[best]))
            regions.append(Region.around(*within.to_picture(np.average(guides[same], 0, scores[same]))))
            left &= ~same
        return regions


class LandmarkReader:
    def __init__(self, networks: BlazePose) -> None:
        self._early = LiteNetwork(networks.early) if networks.early else None
        self._network = LiteNetwork(networks.landmarks)

    def find(self, frame: Frame, region: Region, least_presence: float) -> Figure | None:
        """Whoever is in the square. At any doubt she is read again without its window, and where the square fits her
        badly, as after a leap, in a better one.
        """
        if self._early and region.window != WHOLE:
            figure, reading = self._read(frame, region)
            fits = region.window.holds(reading.extent) and region.is_near(reading.region, 0.1)
            if fits and figure.is_plain and _is_possible(figure, reading.region):
                return figure
        region = region._replace(window=WHOLE)
        for attempts_left in (2, 1, 0):
            figure, reading = self._read(frame, region)
            if reading.presence < 0.15 or not _is_possible(figure, reading.region):
                return None
            if reading.presence >= least_presence and (region.is_near(reading.region, 0.1) or not attempts_left):
                return figure
            region = reading.region
        return None

    def _read(self, frame: Frame, region: Region) -> tuple[Figure, Reading]:
        left, top, right, bottom = region.window
        size = (right - left) * _CELL, (bottom - top) * _CELL
        picture = frame.crop(region.placement @ region.window.placement, size)
        if self._early:
            outputs = self._network.run_on(region.window.spread(self._early.run(_brightened(picture))[0]))
        else:
            outputs = self._network.run(_brightened(picture))
        marks, presence, heatmaps, world = outputs
        marks = marks.reshape(39, 5)[:35].astype(float)  # 33 landmarks and the two guide points
        places = refine(marks[:, :2] / _SIDE, heatmaps)
        points = region.to_picture(places)
        # Beyond the edge the network sees streaks, and often reports a limb in them as plainly visible.
        inside = smoothstep(Lens(frame.size).shows(points[:33]), -0.02, 0.01)
        visibility = np.maximum(sigmoid(marks[:33, 3]) * inside, 1e-3)
        keypoints = Keypoints(frame.time, frame.size, points[:33], visibility, world[2:99:3].astype(float))
        appearance = Appearance.of(picture, places[:33] * _SIDE - (left * _CELL, top * _CELL), visibility)
        onward = region.toward(Region.around(points[33], points[34]))
        reading = Reading(float(presence[0]), appearance, Extent.of(places[:33]), onward)
        return Figure.of(keypoints, reading), reading


def _is_possible(figure: Figure, region: Region) -> bool:
    """A square can run away: shrink onto a detail, or grow along those streaks, with the network sure of it."""
    in_view = np.count_nonzero(figure.keypoints.visibility[Landmark.LeftShoulder :] > 0.3) >= 2
    return bool(in_view) and 32 < region.side < min(9 * max(figure.keypoints.image_size), 5 * figure.scale)


def _brightened(picture: Image) -> Image:
    """The networks do better on a dim picture once it has been turned up."""
    gain = min(200 / max(int(picture[8::16, 8::16].max()), 1), 4.0)
    return cast(Image, cv2.convertScaleAbs(picture, alpha=gain)) if gain > 1 else picture
