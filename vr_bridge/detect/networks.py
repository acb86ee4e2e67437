"""Running BlazePose: a person detector for the whole picture, and a landmark network for one person's square."""

from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Floats, length, smoothstep
from vr_bridge.body.camera import Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.region import Region
from vr_bridge.models.litert import LiteNetwork


def _anchors(grid: int, each: int) -> Floats:
    centres = (np.indices((grid, grid))[::-1].reshape(2, -1).T + 0.5) / grid
    return np.repeat(centres, each, axis=0)


_ANCHORS = np.concatenate([_anchors(28, 2), _anchors(14, 2), _anchors(7, 6)])
_WINDOW = np.arange(-3, 4)


def _sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class PersonDetector(LiteNetwork):
    def __init__(self, model: bytes) -> None:
        super().__init__(model, black=-1.0)

    def find(self, frame: Frame, within: Region) -> list[Region]:
        """Everyone whose head shows in a square of the frame, the surest first."""
        boxes, logits = self.run(frame.crop(within.placement, (224, 224)))
        hits = np.flatnonzero(logits[:, 0] > 0)
        hits = hits[np.argsort(-logits[hits, 0])]
        scores, boxes = _sigmoid(logits[hits, 0]), boxes[hits].reshape(-1, 6, 2) / 224
        faces, widths = boxes[:, 0] + _ANCHORS[hits], boxes[:, 1, 0]
        guides = boxes[:, 2:4] + _ANCHORS[hits, None]
        regions, left = [], np.ones(len(hits), bool)
        while left.any():
            best = left.argmax()
            same = left & (length(faces - faces[best])[:, 0] <= 0.5 * abs(widths[best]))
            regions.append(Region.around(*within.to_picture(np.average(guides[same], 0, scores[same]))))
            left &= ~same
        return regions


@dataclass(frozen=True, slots=True)
class Reading:
    """What the landmark network made of one square."""

    presence: float  # from 0 to 1: whether anybody is there
    keypoints: Keypoints
    region: Region  # the square that would fit her best


class LandmarkReader(LiteNetwork):
    def read(self, frame: Frame, region: Region) -> Reading:
        marks, presence, heatmaps, world = self.run(frame.crop(region.placement, (256, 256)))
        marks = marks.reshape(39, 5)[:35].astype(float)
        points = region.to_picture(_refine(marks[:, :2] / 256, heatmaps))
        inside = smoothstep(Lens(frame.size).shows(points[:33]), -0.02, 0.01)
        visibility = np.maximum(_sigmoid(marks[:33, 3]) * inside, 1e-3)
        keypoints = Keypoints(frame.time, frame.size, points[:33], visibility, world[2:99:3].astype(float))
        return Reading(float(presence[0]), keypoints, Region.around(points[33], points[34]))


def _refine(places: Floats, heatmaps: Floats) -> Floats:
    """Move each place [N, 2] to the centre of the heat in the 7 x 7 cells round it, where there is any."""
    cells = np.floor(places * 64).astype(int)[..., None] + _WINDOW  # [N, 2, 7]
    real = (cells >= 0) & (cells < 64)
    columns, rows = (cells & 63).transpose(1, 0, 2)
    heat = _sigmoid(heatmaps[rows[:, :, None], columns[:, None], np.arange(len(places))[:, None, None]])
    heat *= real[:, 1, :, None] & real[:, 0, None]
    moments = np.stack([np.vecdot(heat.sum(1), columns), np.vecdot(heat.sum(2), rows)], 1)
    centres = moments / (64 * heat.sum((1, 2))[:, None] + 1e-9)
    return np.where(((heat.max((1, 2)) >= 0.5) & real[..., 3].all(1))[:, None], centres, places)
