"""Finding the beat in music or in dancing, and making one for a lesson that has no music."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vr_bridge.body.arrays import Floats
from vr_bridge.body.curves import blur

HEARING_RATE = 11025  # samples a second that are enough to hear a beat
_WINDOW, _HOP = 512, 64
_SLOWEST, _USUAL, _FASTEST = 60.0, 110.0, 190.0
_HARMONICS = np.array([1, 2, 3, 4])


@dataclass(frozen=True)
class Beat:
    tempo: float
    first: float  # when the first strong beat falls: the one of each four with the most accent
    clarity: float  # from 0, for no pulse at all, to 1


def onsets(sound: Floats) -> tuple[Floats, float]:
    """How sharply the sound rises at each moment, and how many of those there are in a second."""
    # A note is noticed as it enters the window, well before it reaches the middle.
    frames = sliding_window_view(np.pad(sound, (_WINDOW * 3 // 4 + _HOP, _WINDOW)), _WINDOW)[::_HOP]
    taper = (np.hanning(_WINDOW) / (np.abs(sound).max(initial=0) + 1e-9)).astype(np.float32)
    weights = 1 / (np.arange(_WINDOW // 2 + 1) + 4)  # each octave counts alike, so that a bass drum is heard
    rises = [
        np.maximum(np.diff(np.log1p(np.abs(np.fft.rfft(frames[at : at + 4097] * taper))), axis=0), 0) @ weights
        for at in range(0, len(frames) - 1, 4096)
    ]
    return np.concatenate(rises), HEARING_RATE / _HOP


def find_beat(accents: Floats, rate: float, tempo: float | None = None, halves: bool = True) -> Beat:
    """The steady pulse in a curve with `rate` values a second. With a `tempo`, only where that pulse falls.

    Music marks the `halves` of its beats too, which tells its tempo from two thirds of it. Dancing does not.
    """
    accents = blur(accents.astype(float), 0.012 * rate)
    accents -= blur(accents, 0.25 * rate)
    size = 1 << max((8 * len(accents)).bit_length(), 15)
    spectrum = np.abs(np.fft.rfft(accents, size))
    echo = np.fft.irfft(spectrum**2, size)[: len(accents)]
    echo /= echo[0] + 1e-12

    def recurs(tempos: Floats, beats: tuple[float, ...] = (1, 2, 4)) -> Floats:
        lags = np.multiply.outer(60 * rate / tempos, beats)
        mean: Floats = np.interp(lags, np.arange(len(echo)), echo).mean(-1)
        return mean

    if tempo is None:
        tempos = np.geomspace(_SLOWEST, _FASTEST, 600)
        fits = recurs(tempos, (0.5, 1, 2, 4)) if halves else recurs(tempos)
        rough = tempos[((fits + 0.02) * np.exp(-0.5 * (np.log2(tempos / _USUAL) / 0.7) ** 2)).argmax()]
        tempos = rough * np.linspace(0.985, 1.015, max(301, size // 200))
        lines = np.interp(np.outer(tempos / 60 / rate * size, _HARMONICS), np.arange(len(spectrum)), spectrum, right=0)
        tempo = float(tempos[lines.sum(1).argmax()])
        # Music is mostly made at a whole tempo. That is taken if it ends within a fiftieth of a second of this one.
        tempo = float(round(tempo)) if abs(round(tempo) / tempo - 1) * len(accents) / rate < 0.02 else round(tempo, 3)
    period = 60 * rate / tempo
    phases, beats = np.arange(-0.03 * rate, period - 0.03 * rate, 0.004 * rate), np.arange(0, len(accents), period)
    heard = np.interp(np.add.outer(phases, beats), np.arange(len(accents)), accents, 0, 0)
    phase = int(heard.sum(1).argmax())
    bars = [heard[phase, n::4].mean() for n in range(min(4, len(beats)))]
    strong = int(np.argmax(np.array(bars) >= max(bars) - 0.1 * abs(max(bars))))
    return Beat(tempo, max(float(phases[phase] + strong * period) / rate, 0.0), float(recurs(np.array(tempo))))


def backing(tempo: float, first_beat: float, seconds: float, rate: int) -> Iterator[Floats]:
    """Blocks [1, N] of drums, bass and chords that mark count 1 of each eight."""
    beat = 60 / tempo
    t = np.arange(math.ceil(beat * rate) + 1) / rate
    hiss = np.diff(np.random.default_rng(0).uniform(-1, 1, len(t) + 1))

    def note(pitch: float, decay: float, at: float = 0.0) -> Floats:
        """`pitch` is in semitones from the A at 110 Hz. It fades to nothing by the next beat."""
        since = np.maximum(t - at * beat, 0)
        angle = 2 * np.pi * 110 * 2 ** (pitch / 12) * since
        wave: Floats = (
            (np.sin(angle) + 0.3 * np.sin(2 * angle)) * np.exp(-since / decay) * np.clip(50 * (beat - t), 0, 1)
        )
        return wave

    kick = np.sin(2 * np.pi * (55 * t + 3 * (1 - np.exp(-t / 0.025)))) * np.exp(-t / 0.07)
    hat = hiss * np.exp(-np.abs(t - beat / 2) / 0.012) * (t >= beat / 2)
    sounds = []
    for count in range(16):
        root, third = ((0, 3), (-4, 4), (3, 4), (-2, 4))[count // 4]
        chord = sum(note(root + step + 12, 0.25) for step in (0, third, 7)) * (0.07 if count % 4 == 0 else 0.025)
        drums = 0.38 * kick + 0.025 * hat + (0.12 if count % 2 else 0.05) * hiss * np.exp(-t / 0.035)
        tune = 0.05 * note(root + 24 + (7, third, 12, 7)[count % 4], 0.12, 0.5) + 0.14 * note(36, 0.2) * (
            count % 8 == 0
        )
        sounds.append(drums + chord + tune + 0.14 * note(root, 0.2))
    for count in range(math.floor(-first_beat / beat), math.ceil((seconds - first_beat) / beat)):
        start, stop = (round((first_beat + n * beat) * rate) for n in (count, count + 1))
        if (block := sounds[count % 16][max(-start, 0) : min(stop, round(seconds * rate)) - start]).size:
            yield block[None]
