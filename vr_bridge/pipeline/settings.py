"""What a user can tell the pipeline."""

from dataclasses import dataclass
from pathlib import Path

from vr_bridge.detect.roster import MOST_PEOPLE
from vr_bridge.errors import BridgeError

HEIGHTS = (0.8, 2.4)  # m
FOVS = (10.0, 150.0)  # degrees


@dataclass(frozen=True)
class Settings:
    """Raises `BridgeError` for a value that cannot be right."""

    people: int = 1  # the most dancers to follow at once
    fov: float | None = None  # degrees across the upright picture; None for a usual lens
    height: float | None = None  # the dancer's, in metres
    models: Path | None = None  # a folder or a .task bundle with the pose networks; None to download them once
    library: Path | None = None  # a pose library made by `train library`; None for the built-in one
    gestures: Path | None = None  # a network made by `train gestures`; None for the built-in one

    def __post_init__(self) -> None:
        for name in ("models", "library", "gestures"):  # a path may be given as text
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path))
        if not 1 <= self.people <= MOST_PEOPLE:
            raise BridgeError(f"The number of people must be from 1 to {MOST_PEOPLE}, not {self.people}.")
        if self.fov is not None and not FOVS[0] <= self.fov <= FOVS[1]:
            raise BridgeError(
                f"The field of view is in degrees across the picture, from {FOVS[0]:g} to {FOVS[1]:g}, "
                f"not {self.fov:g}. Most webcams have 60 to 80."
            )
        if self.height is not None and not HEIGHTS[0] <= self.height <= HEIGHTS[1]:
            raise BridgeError(
                f"The height is in metres, from {HEIGHTS[0]:g} to {HEIGHTS[1]:g}, not {self.height:g}."
                + _in_metres(self.height)
            )


def _in_metres(height: float) -> str:
    for unit, metres in (("cm", 0.01), ("feet", 0.3048), ("inches", 0.0254)):
        if HEIGHTS[0] <= height * metres <= HEIGHTS[1]:
            return f" For {height:g} {unit}, give {height * metres:.2f}."
    return ""
