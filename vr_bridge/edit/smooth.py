"""Taking the jitter out of a finished take, and the slide out of its feet."""

import numpy as np

from vr_bridge.body import retarget
from vr_bridge.body.arrays import Bools, Floats, cross, dot, length, smoothstep, stretches, unit
from vr_bridge.body.curves import blur, spline
from vr_bridge.body.skeleton import ANKLES, HIPS, KNEES, TOES
from vr_bridge.edit.bones import keep_lengths
from vr_bridge.edit.clock import FASTEST_RATE

_SCALES = (0.012, 0.025, 0.05, 0.1, 0.2)  # s; jitter is looked for between each and the next
_QUICKEST = 0.024  # s
_LEAST_NOISE = 0.005  # m at 30 fps; a tracker's own filter hides its noise from the estimate, but leaves a tremor
_PLANTED_SPEED, _PLANTED_HEIGHT, _SHORTEST_STAND = 0.3, 0.06, 0.1  # m/s, m and s
_SLACK = 0.15  # m; a foot that goes further really slides
_RELEASE = 0.2  # s over which a foot goes back to its own path
_GROUND = np.array([1.0, 0, 1])


def smoothed(
    clock: Floats, frame_time: float, positions: Floats, contacts: Bools | None
) -> tuple[Floats, Bools | None]:
    """Positions [T, 22, 3] that have all the limbs, and which feet are planted. `contacts` are those already known."""
    if len(clock) < 8:
        return positions, contacts
    grid = np.arange(round(clock[-1] / frame_time) + 1) * frame_time
    frame_time = max(frame_time, 1 / FASTEST_RATE)  # which bounds the width of every filter
    steady = spline(grid, _without_jitter(spline(clock, positions, grid), frame_time), clock)
    steady = keep_lengths(clock, steady, np.ones(steady.shape[:2], bool), np.ones(steady.shape[:2]))
    return _plant_feet(clock, frame_time, steady, contacts)


def _without_jitter(positions: Floats, frame_time: float) -> Floats:
    """Each band of speeds is turned down by the share of it that is noise, moment by moment, so a sharp hit stays."""
    noise = np.median(length(np.diff(positions, 4, axis=0)), 0) ** 2 / 70 * 1.27  # [22, 1]: its power, were it white
    noise += _LEAST_NOISE**2 / (30 * frame_time)
    scales: list[float] = [scale / frame_time for scale in _SCALES if scale > 0.6 * frame_time] or [0.6]
    click: Floats = (np.arange(-4 * int(scales[-1] + 1), 4 * int(scales[-1] + 1) + 1) == 0) * 1.0
    # Whatever the noise, nobody dances at ten beats a second: that much is always a tracker's doing.
    quickest = max(_QUICKEST / frame_time, 0.65)
    quick = positions - blur(positions, quickest, "odd")
    positions = positions - quick + blur(quick, quickest, "odd")
    steady: Floats = positions.copy()
    finer: Floats = positions
    finer_click = click
    for scale in scales:
        coarser, coarser_click = blur(positions, scale, "odd"), blur(click, scale)
        band = finer - coarser
        unwanted = noise * ((finer_click - coarser_click) ** 2).sum()
        steady -= band * np.minimum(1.4 * unwanted / blur(dot(band, band) + 1e-12, 3 * scale + 1, "even"), 1)
        finer, finer_click = coarser, coarser_click
    return steady


def _plant_feet(clock: Floats, frame_time: float, positions: Floats, contacts: Bools | None) -> tuple[Floats, Bools]:
    size = retarget.size(positions)
    feet = positions[:, [ANKLES, TOES] if np.isfinite(positions[:, TOES]).all() else [ANKLES]]  # [T, point, side, 3]
    speeds = length(np.gradient(blur(feet, max(0.04 / frame_time, 0.3), "odd"), clock, axis=0))[..., 0]
    heights = feet[..., 1] - np.percentile(feet[..., 1].min(2), 30, 0)[:, None]
    planted = ((speeds < _PLANTED_SPEED * size) & (heights < _PLANTED_HEIGHT * size)).any(1)
    if contacts is not None:
        planted |= contacts

    moves = np.zeros((len(clock), 2, 3))
    for side in (0, 1):
        for start, stop in stretches(planted[:, side]).tolist():
            stand = slice(start, stop)
            if clock[stop - 1] - clock[start] + frame_time < _SHORTEST_STAND:
                planted[stand, side] = False
                continue
            # She may turn on her heel or on her ball: at each moment the stiller of the two is what must stay.
            steps = np.diff(feet[stand, :, side], axis=0, prepend=feet[stand, :, side][:1]) * _GROUND
            stiller = blur(length(steps)[..., 0], 0.1 / frame_time, "even").argmin(1)
            slid = steps[np.arange(len(steps)), stiller].cumsum(0)
            back = np.median(slid, 0) - slid
            moves[stand, side] = back / np.maximum(length(back) / (_SLACK * size), 1)
        if (down := planted[:, side]).any():
            moves[~down, side] = _released(clock[down], moves[down, side], clock[~down])

    # The body goes along with its planted feet, and sinks if a straight leg would not reach.
    weights = blur(planted.astype(float), 0.1 / frame_time, "even")[..., None] + 0.01
    shift = blur((moves * weights).sum(1) / weights.sum(1), 0.1 / frame_time, "even")
    hips, knees, ankles = (positions[:, joints] for joints in (HIPS, KNEES, ANKLES))
    thigh, shin = length(knees - hips), length(ankles - knees)
    short = (length(ankles + moves - hips - shift[:, None]) - thigh - shin).max(1).clip(0)
    shift[:, 1:2] -= np.maximum(blur(short, 0.05 / frame_time, "even"), short)
    placed = positions + shift[:, None]
    legs = ankles + moves - placed[:, HIPS]
    down, span = unit(legs), np.minimum(length(legs), thigh + shin)
    along = (span**2 + thigh**2 - shin**2) / (2 * span + 1e-9)
    ahead = cross(unit(ankles - hips), unit(hips[:, :1] - hips[:, 1:]))
    out = knees - hips - unit(ankles - hips) * dot(knees - hips, unit(ankles - hips)) + 0.005 * ahead
    placed[:, KNEES] = (
        placed[:, HIPS] + down * along + unit(out - down * dot(out, down)) * np.sqrt((thigh**2 - along**2).clip(0))
    )
    placed[:, ANKLES] = placed[:, HIPS] + down * span
    placed[:, TOES] = positions[:, TOES] + placed[:, ANKLES] - ankles
    return placed, planted


def _released(times: Floats, moves: Floats, at: Floats) -> Floats:
    """The `moves` of a planted foot, fading away into the times when it is in the air."""
    after = np.searchsorted(times, at)
    padded, moves = np.r_[-np.inf, times, np.inf], np.pad(moves, ((1, 1), (0, 0)))
    since, until = at - padded[after], padded[after + 1] - at
    span = np.minimum(since + until, _RELEASE)
    fading = [1 - smoothstep(time / span, 0, 1)[:, None] for time in (since, until)]
    faded: Floats = moves[after] * fading[0] + moves[after + 1] * fading[1]
    return faded
