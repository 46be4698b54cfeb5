"""One `perform` process over 100,000 different lines. It takes about five minutes.

The lines have four words, to keep the run short. Latency is that of 500 lines of 20 words, before them and after.
The method is that of `time_perform`.
"""

from benchmarks.figure import Figure, p95, within
from benchmarks.time_perform import lines, megabytes, running

COUNT = 100_000


def measure(scratch):
    with running() as (process, answered, _):
        yield within("perform: a 20-word line, 95th percentile", p95(list(map(answered, lines(500, 20, 4)))), 0.01)
        before = megabytes(process)
        yield Figure("… memory", f"{before:.0f} MB")
        for line in lines(COUNT, 4, 5):
            answered(line)
        yield within(f"… after {COUNT:,} more lines", p95(list(map(answered, lines(500, 20, 6)))), 0.01)
        after = megabytes(process)
        yield Figure("… memory then", f"{after:.0f} MB", "at most 10% more", after < 1.1 * before)
