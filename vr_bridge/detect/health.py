"""What a dancer could do to be seen better."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Part: TypeAlias = Literal["feet", "hands", "head"]


@dataclass(frozen=True, slots=True)
class Health:
    lost: bool = False  # not seen for a while; a frame or two without keypoints is not yet lost
    cropped: tuple[Part, ...] = ()  # what is out of the picture
    dim: bool = False  # too little light on her
