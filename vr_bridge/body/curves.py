"""Smooth curves through values over time, which is their first axis."""

from typing import Literal

import numpy as np

from vr_bridge.body.arrays import Floats


def blur(values: Floats, deviation: float, ends: Literal["held", "even", "odd"] = "held") -> Floats:
    """A Gaussian mean, with `deviation` in rows.

    Beyond its `ends` a movement is held, or runs back the way that it came ("even"), or goes straight on ("odd").
    """
    reach = max(round(2.5 * deviation), 1)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    if ends == "held":
        padded = values.take(np.arange(-reach, len(values) + reach), 0, mode="clip")
    else:
        padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type=ends)
    blurred = np.zeros_like(values)
    for shift, weight in enumerate((kernel / kernel.sum()).tolist()):
        blurred += weight * padded[shift : shift + len(values)]
    return blurred


def hermite(times: Floats, values: Floats, leaving: Floats, arriving: Floats, at: Floats) -> Floats:
    """Values [T, ...] at other times, on cubics with these slopes, holding the first and last beyond the ends."""
    if len(times) == 1:
        return values.repeat(len(at), 0)
    before = (np.searchsorted(times, at, "right") - 1).clip(0, len(times) - 2)
    span = np.diff(times)[before].reshape(-1, *[1] * (values.ndim - 1))
    share = ((at - times[before]).reshape(span.shape) / np.maximum(span, 1e-12)).clip(0, 1)
    bend = (leaving[before] * (1 - share) - arriving[before + 1] * share) * span * share * (1 - share)
    curve: Floats = values[before] + (values[before + 1] - values[before]) * share**2 * (3 - 2 * share) + bend
    return curve


def spline(times: Floats, values: Floats, at: Floats) -> Floats:
    """As `hermite`, with the slopes that the values themselves show."""
    slopes = np.gradient(values, times, axis=0) if len(times) > 1 else values
    return hermite(times, values, slopes, slopes, at)
