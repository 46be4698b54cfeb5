"""From what recognition heard to a transcript's words: which are anchored, and where to look for the others."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from gesture_studio.domain.timing import estimated_duration
from gesture_studio.domain.transcript import Span
from gesture_studio.speech.decoder import Segment
from gesture_studio.speech.recognition import names_of

SLACK = 4.0
"""How many seconds a caption may be out."""
_LEAST_RUN = 3
_LONGEST_PAUSE = 5.0
"""Within a run of words that is to be trusted."""
_LONGEST_GAP = 200
_SLOW_RATE = 80


class Script(NamedTuple):
    """One utterance."""

    words: Sequence[str]
    hint: Span | None = None
    """About when it is said."""


class Gap(NamedTuple):
    """Some words of one line that have no anchor, with the anchored word on each side of them if there is one."""

    line: int
    words: range
    window: Span
    doubt: bool
    """Whether they must prove that they were said. A few words beside anchors need not, and could not."""


Times = list[list[Span | None]]
"""For each word of each line."""


def anchored(lines: Sequence[Script], heard: Sequence[Segment]) -> Times:
    """The times of the words that were heard in runs, in the transcript's order and near their hints."""
    places = [(line, index) for line, script in enumerate(lines) for index in range(len(script.words))]
    names = names_of([word for script in lines for word in script.words])
    times: Times = [[None] * len(script.words) for script in lines]
    for block in Indel.opcodes(names, [each.name for each in heard]).as_matching_blocks():
        for step in range(block.size if block.size >= _LEAST_RUN else 0):
            (line, index), (_, start, end) = places[block.a + step], heard[block.b + step]
            hint = lines[line].hint
            if hint is None or hint.start - SLACK <= start <= hint.end + SLACK:
                times[line][index] = Span(start, end)
    return [_in_one_take(spans) for spans in times]


def gaps(lines: Sequence[Script], times: Times, duration: float) -> Iterator[Gap]:
    """The runs of words that are worth a closer search."""
    before, after = [0.0], [duration]
    for spans, later in zip(times, reversed(times), strict=True):
        before.append(max((span.end for span in spans if span), default=before[-1]))
        after.append(min((span.start for span in later if span), default=after[-1]))
    for line, spans in enumerate(times):
        room = Span(before[line], after[len(times) - 1 - line])
        for missing, run in groupby(range(len(spans)), lambda index: spans[index] is None):  # noqa: B023
            indices = list(run)
            if not missing or len(indices) > _LONGEST_GAP:
                continue
            words = range(max(0, indices[0] - 1), min(len(spans), indices[-1] + 2))
            reach = 2 + estimated_duration(" ".join(lines[line].words[words.start : words.stop]), _SLOW_RATE)
            left, right = spans[words[0]], spans[words[-1]]
            if left and right:
                window: Span | None = Span(left.start, right.end)
            elif left:
                window = Span(left.start, min(max(room.end, left.end), left.end + reach))
            elif right:
                window = Span(max(min(room.start, right.start), right.start - reach), right.end)
            else:
                window = _window_of_line(lines[line].hint, times, line, room, reach)
            if window:
                yield Gap(line, words, window, doubt=len(indices) > _LEAST_RUN or not (left or right))


def _window_of_line(hint: Span | None, times: Times, line: int, room: Span, reach: float) -> Span | None:
    follows, precedes = line == 0 or any(times[line - 1]), line + 1 == len(times) or any(times[line + 1])
    if len(times[line]) < _LEAST_RUN and not (follows or precedes):
        return None  # A word or two can be found in any speech.
    if hint:
        # Where two people speak at once, the neighbours leave no room.
        middle = (hint.start + hint.end) / 2
        start = max(hint.start - SLACK / 2, room.start) if room.start < middle else hint.start
        end = min(hint.end + SLACK / 2, room.end) if room.end > middle else hint.end
        return Span(start, min(end, start + reach + 30))
    if room.end - room.start < reach + 30:
        return room
    if follows or precedes:
        return Span(room.start, room.start + reach + 5) if follows else Span(room.end - reach - 5, room.end)
    return None


def _in_one_take(spans: list[Span | None]) -> list[Span | None]:
    """A line's first words may also have been said long before it, as in a false start. Keep the largest group."""
    takes: list[list[int]] = []
    last, last_end = 0, 0.0
    for index, span in enumerate(spans):
        if span:
            if not takes or span.start - last_end > _LONGEST_PAUSE + index - last:
                takes.append([])
            takes[-1].append(index)
            last, last_end = index, span.end
    # A long group is no accident: the speaker paused.
    kept = {index for take in takes if len(take) > _LEAST_RUN or take is max(takes, key=len) for index in take}
    return [span if index in kept else None for index, span in enumerate(spans)]
