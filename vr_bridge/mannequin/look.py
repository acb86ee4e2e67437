"""What a mannequin looks like: skin, hair, clothes and build."""

import colorsys
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

Colour: TypeAlias = tuple[float, float, float]  # blue, green and red, from 0 to 255
Hairstyle: TypeAlias = Literal["short", "bob", "ponytail", "bun"]

_HAIRSTYLES: tuple[Hairstyle, ...] = ("short", "bob", "ponytail", "bun")
_FAIR_SKIN, _DEEP_SKIN = np.array([178, 200, 240]), np.array([62, 88, 134])
_HAIR = ((24, 22, 26), (26, 36, 58), (34, 54, 88), (30, 56, 122), (72, 128, 168))


@dataclass(frozen=True)
class Look:
    """The defaults are the demo's dancer."""

    skin: Colour = (136, 168, 218)
    hair: Colour = (26, 36, 58)
    top: Colour = (72, 58, 205)
    trousers: Colour = (104, 62, 40)
    shoes: Colour = (236, 236, 236)
    hairstyle: Hairstyle = "ponytail"
    long_sleeves: bool = False
    shorts: bool = False
    girth: float = 1.0  # of the trunk and limbs, beside the standard figure's
    headset: bool = False

    @classmethod
    def random(cls, seed: int, headset: bool = False) -> "Look":
        """The same seed gives the same person, with or without the headset."""
        rng = np.random.default_rng(seed)
        blue, green, red = _FAIR_SKIN + (_DEEP_SKIN - _FAIR_SKIN) * rng.random()
        return cls(
            skin=(blue, green, red),
            hair=_HAIR[rng.integers(len(_HAIR))],
            top=dye(rng.uniform(0.2, 1), rng.uniform(0.35, 0.85), rng.uniform(0.45, 0.9)),
            trousers=dye(rng.uniform(0.45, 0.8), rng.uniform(0.1, 0.7), rng.uniform(0.18, 0.5)),
            shoes=dye(rng.random(), rng.uniform(0, 0.25), rng.choice([0.16, 0.92])),
            hairstyle=_HAIRSTYLES[rng.integers(len(_HAIRSTYLES))],
            long_sleeves=rng.random() < 0.35,
            shorts=rng.random() < 0.3,
            girth=rng.uniform(0.92, 1.15),
            headset=headset,
        )


def dye(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue, saturation, value)
    return 255 * blue, 255 * green, 255 * red


def shade(colour: Colour, brightness: float) -> Colour:
    blue, green, red = (min(255.0, channel * brightness) for channel in colour)
    return blue, green, red
