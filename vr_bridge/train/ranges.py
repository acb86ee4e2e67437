"""Measuring the values that pass through BlazePose's networks, for `models.quantize`."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, Image
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.motion import Motion
from vr_bridge.mannequin.figure import draw_bodies
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio, body_at
from vr_bridge.models.cut import DETECTOR, HEATMAPS, LANDMARKS, cut
from vr_bridge.models.graph import Graph
from vr_bridge.models.litert import LiteNetwork

PICTURES = 500
_HEAT = (-12, 8)  # logits; beyond these a cell of a heatmap is plainly cold or hot


def landmark_ranges(network: bytes, takes: Sequence[Motion], count: int) -> dict[str, Floats]:
    """For every layer that works on a grid."""
    graph = cut(network, LANDMARKS)
    made = [int(layer.outputs[0]) for layer in graph.layers]
    tensors = [tensor for tensor in made if len(graph.shape(tensor)) == 4 and graph.shape(tensor)[1] > 1]
    return _measure(graph, tensors, 0.0, _pictures(takes, count, 256, (0.9, 1.4)))


def detector_ranges(network: bytes, takes: Sequence[Motion], count: int) -> dict[str, Floats]:
    """Up to the last layer on the coarsest grid before it is enlarged again, which is four fifths of the work."""
    graph = cut(network, DETECTOR)
    made = [int(layer.outputs[0]) for layer in graph.layers]
    turn = next(at for at in range(1, len(made)) if graph.shape(made[at - 1])[1] == 7 < graph.shape(made[at])[1])
    return _measure(graph, made[:turn], -1.0, _pictures(takes, count, 224, (0.6, 3.0)))


def _pictures(takes: Sequence[Motion], count: int, side: int, reach: tuple[float, float]) -> Iterator[Image]:
    """Mannequins in rooms and before clutter, some in patterned clothes. `reach` is half a side, in metres."""
    random = np.random.default_rng(0)
    for seed in range(1000, 1000 + count):  # benchmarks use the rooms and looks below 1000
        take = takes[int(random.integers(len(takes)))]
        body = body_at(take, random.uniform(take.times[0], take.times[-1]), Look.random(seed, seed % 5 == 0))
        hips, distance = body.positions[0], random.uniform(1.8, 5)
        position = hips + rot.about("y", random.normal(0, 1.5)) @ (0, random.uniform(-0.4, 0.9), distance)
        lens = Lens((2 * side,) * 2, 2 * np.degrees(np.arctan(random.uniform(*reach) / distance)))
        camera = Camera.looking_at(lens, position, hips)
        picture = Studio(camera, seed).draw([]) if seed % 4 == 0 else _clutter(2 * side, random)
        draw_bodies(picture, [body], camera)
        small = cv2.resize(picture, (side, side), interpolation=random.choice([cv2.INTER_AREA, cv2.INTER_NEAREST]))
        shading = (_clutter(side, random) / 255 - 0.5) * random.uniform(0, 0.8)
        grey = small.mean(-1, keepdims=True)
        colours = (grey + (small - grey) * random.uniform(0.1, 1.3) - 128) * random.uniform(0.6, 1.5) + 128
        noisy = colours * (1 + shading) + random.normal(0, random.uniform(0, 6), small.shape)
        yield noisy.clip(0, 255).astype(np.uint8)


def _clutter(side: int, random: Generator) -> Image:
    """Overlapping shapes of every size, whose statistics are much like a photograph's."""
    picture, vivid = np.full((side, side, 3), random.integers(256), np.uint8), random.uniform(5, 70)
    for size in -np.sort(-side * np.exp(random.uniform(-5, -0.5, random.integers(10, 400)))):
        middle, sides = random.uniform(0, side, 2).tolist(), (size * np.exp(random.normal(0, 0.9, 2))).tolist()
        corners = cv2.boxPoints((middle, sides, random.choice([0.0, 30, 75]))).astype(np.int32)
        cv2.fillConvexPoly(picture, corners, random.normal(random.uniform(0, 255), vivid, 3).tolist(), cv2.LINE_AA)
    return picture


def _measure(graph: Graph, tensors: list[int], black: float, shown: Iterable[Image]) -> dict[str, Floats]:
    """For each tensor, [3, channels]: the least, the mean and the greatest value."""
    graph.keep(tensors)
    probe = LiteNetwork(graph.pack(), black)
    seen = zip(*([*map(_summary, probe.run(picture))] for picture in shown), strict=True)
    ranges = {str(graph.picture): np.array([[black, (black + 1) / 2, 1]] * 3).T}
    for tensor, summaries in zip(tensors, seen, strict=True):
        least, mean, most = np.stack(summaries, 1)
        if graph.shape(tensor) == HEATMAPS:
            least[:], most[:] = _HEAT
        ranges[str(tensor)] = np.array([least.min(0), mean.mean(0), most.max(0)], np.float16)
    return ranges


def _summary(tensor: Floats) -> Floats:
    cells = tensor.reshape(-1, tensor.shape[-1])
    return np.stack([cells.min(0), cells.mean(0), cells.max(0)])
