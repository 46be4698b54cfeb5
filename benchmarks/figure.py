"""One row of the table, and ways to time it."""

import statistics
import time
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    target: str = ""
    met: bool | None = None


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def duration(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def within(name, value, limit):
    """A time in seconds against its limit."""
    return Figure(name, duration(value), duration(limit), value <= limit)
