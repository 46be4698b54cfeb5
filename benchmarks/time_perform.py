"""The live pipeline, with the built-in selector.

The real command is timed through its pipes, one line at a time, from writing a line to reading its answer. No line
is said twice, so no cache helps. "Ready" is from starting the process to the answer to its first line. Memory is the
resident set, read from /proc. The baseline is the paper's quickest selection, 1.08 s, which includes no speech.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path

from benchmarks.figure import Figure, duration, p95, seconds, within
from benchmarks.generated import generated_project, sentences
from gesture_studio.api import open_performer

PAPER = 1.08


def lines(count, length, seed):
    words = chain.from_iterable(map(str.split, sentences(count * length, seed)))
    return [" ".join([*islice(words, length - 1), f"{number}."]) for number in range(count)]


@contextmanager
def running(*options):
    """The process, a function that times one line, and how long it took to be ready."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "gesture_studio", "perform", *map(str, options)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def answered(line):
            began = time.perf_counter()
            process.stdin.write(line.encode() + b"\n")
            process.stdin.flush()
            answer = process.stdout.readline()
            took = time.perf_counter() - began
            assert "bml" in json.loads(answer), answer
            return took

        answered("We move forward.")
        yield process, answered, time.perf_counter() - started


def megabytes(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1000


def measure(scratch: Path):
    starts = []
    for _ in range(5):
        with running() as (_, _, ready):
            starts.append(ready)
    yield within("perform: ready (median of 5)", statistics.median(starts), 1)

    with open_performer() as performer:
        calls = [seconds(partial(performer.perform, line)) for line in lines(300, 20, 2)]
    yield within("Python API: a 20-word line, 95th percentile", p95(calls), 0.01)

    project = generated_project(scratch / "big.gstudio", 100_000)
    subprocess.run(
        [sys.executable, "-m", "gesture_studio", "accept", project, "--all"], check=True, capture_output=True
    )
    with running("--project", project) as (_, answered, ready):
        yield Figure("perform --project, 100,000 approved words: ready", duration(ready))
        approved = islice((each for each in sentences(100_000) if len(each.split()) >= 20), 300)
        yield within(
            "… an approved line of 20 words or more, 95th percentile", p95(list(map(answered, approved))), 0.01
        )

    with running("--audio", scratch / "speech") as (_, answered, ready):
        yield Figure("perform --audio: ready", duration(ready))
        spoken = p95(list(map(answered, lines(60, 20, 3))))
        yield within("… a 20-word line, 95th percentile", spoken, 0.25)

    with running() as (process, answered, _):
        first, memory = p95(list(map(answered, lines(300, 20, 4)))), megabytes(process)
        yield within("perform: a 20-word line, 95th percentile", first, 0.01)
        yield Figure("… against the paper's quickest selection", f"{PAPER / first:.0f} times faster")
        yield Figure("… memory", f"{memory:.0f} MB", "300 MB", memory < 300)
        yield Figure("… a line of 10,000 characters", duration(answered(" ".join(lines(100, 20, 7))[:10_000])))
