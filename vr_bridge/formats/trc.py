"""Reading TRC, the table of marker positions that OpenSim, Pose2Sim and optical systems write."""

from itertools import islice
from pathlib import Path

import numpy as np

from vr_bridge.body.motion import Motion
from vr_bridge.errors import BridgeError
from vr_bridge.formats.hints import Hints
from vr_bridge.formats.limits import check_frames
from vr_bridge.formats.naming import match_names
from vr_bridge.formats.standing import find_up, metres_per_unit, upright
from vr_bridge.formats.table import ends_whole, lines, numbers_in, rows

_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}


def read_trc(path: Path, hints: Hints) -> Motion:
    """Markers stand for the joints that they are named after. One that is empty or all zeros is unknown."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        table = rows(path, lines(path, file), "\t", 1)
        try:
            _, keys, values, markers, labels = ([cell.strip() for cell in cells] for _, cells in islice(table, 5))
            facts = dict(zip(keys, values, strict=False))
            rate, frames = float(facts["DataRate"].replace(",", ".")), int(facts["NumFrames"])
            if not 1e-6 < rate < 1e6:
                raise ValueError
        except (ValueError, KeyError) as error:
            raise BridgeError(f"{path} lacks TRC's five lines of tabs, with a DataRate and NumFrames.") from error
        check_frames(path, frames)
        axes = "".join(label[:1] for label in labels).upper()
        if {*axes} == {*"XYZ"} and axes != "XYZ" * (len(axes) // 3):
            raise BridgeError(
                f"{path}: a column is missing or out of place. Each marker has X, Y and Z, in that order."
            )
        sources = np.array(match_names(path, [name for name in markers[2:] if name], hints.names)[0])
        columns = 2 + 3 * sources[sources >= 0, None] + np.arange(3)
        numbers = numbers_in(path, table, [1, *columns.ravel().tolist()], ends_whole(path))
    if len(numbers) < frames - 1:  # some writers count one too many
        raise BridgeError(f"{path} is cut short: it has {len(numbers)} of its {frames} frames.")
    times = numbers[:, 0]
    if np.isnan(times).any() or (np.diff(times) <= 0).any():  # rounded too coarsely for the rate
        times = np.nan_to_num(times[0]) + np.arange(len(times)) / rate
    positions = np.full((len(times), len(sources), 3), np.nan)
    positions[:, sources >= 0] = numbers[:, 1:].reshape(len(times), -1, 3)
    positions[(positions == 0).all(-1) | np.isnan(positions).any(-1)] = np.nan
    positions *= metres_per_unit(path, positions, _UNITS.get(facts.get("Units", "").lower(), 1.0))
    return Motion(times, positions @ upright(hints.up or find_up(positions, "y")).T)
