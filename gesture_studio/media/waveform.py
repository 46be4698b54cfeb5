"""A sound's outline, which is as quick to draw for ten hours as for a second."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gesture_studio.media.decoding import Samples, read

Levels = NDArray[np.uint8]
"""The square root of the peak in each step, which keeps the detail of a quiet recording in one byte."""

STEPS_PER_SECOND = 200
_RATE = 16_000
_FACTOR = 4


def levels_of(samples: Samples, rate: int) -> Levels:
    edges = np.arange(0, len(samples), rate / STEPS_PER_SECOND).astype(np.intp)
    if not len(edges):
        return np.zeros(0, np.uint8)
    peaks = np.maximum.reduceat(np.abs(samples.clip(-32_767)), edges)
    return (255 * np.sqrt(peaks / 32_767)).astype(np.uint8)


def levels_in(path: Path, start: float, end: float) -> Levels:
    return levels_of(read(path, _RATE, start, end), _RATE)


class Waveform:
    def __init__(self, levels: Levels) -> None:
        self._pyramid = [levels]
        while len(top := self._pyramid[-1]) > _FACTOR:
            padded = np.pad(top, (0, -len(top) % _FACTOR))
            self._pyramid.append(np.maximum.reduce([padded[offset::_FACTOR] for offset in range(_FACTOR)]))
        # Near silence is not blown up to look like speech.
        self._loudest = max(48, int(top.max(initial=0)))

    def peaks(self, edges: NDArray[np.float64]) -> NDArray[np.float32]:
        """The peak between each pair of times, from 0 to 1. Where words overlap, the times may fall back a little."""
        steps = np.maximum.accumulate(edges) * STEPS_PER_SECOND
        width = max(1.0, (steps[-1] - steps[0]) / max(1, len(edges) - 1))
        height = min(int(np.log(width) / np.log(_FACTOR)), len(self._pyramid) - 1)
        levels, places = self._pyramid[height], np.floor(steps / _FACTOR**height).astype(np.intp)
        inside = (places[:-1] < len(levels)) & (steps[1:] > 0)
        peaks = np.zeros(len(edges) - 1, np.float32)
        if len(levels) and inside.any():
            starts = places[:-1][inside].clip(0)
            peaks[inside] = np.maximum.reduceat(levels[: max(places[-1], starts[-1] + 1)], starts)
        return np.square(peaks / self._loudest)
