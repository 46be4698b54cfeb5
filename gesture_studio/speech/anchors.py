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
_MOST_ON_TRUST = 4
_CONTEXT = 6
_SLOW_RATE = 80


class Script(NamedTuple):
    """One utterance."""

    words: Sequence[str]
    hint: Span | None = None
    """About when it is said."""


class Gap(NamedTuple):
    """Some words to search for, among them any timed words on each side that hold the search in place."""

    places: list[tuple[int, int]]
    """A line and an index in it for each word."""
    window: Span
    doubted: range
    """Those that must prove that they were said. A few words beside anchors need not, and could not."""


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
        script = lines[line]
        for words, doubt in _unanchored(spans):
            places, doubted = [(line, index) for index in words], range(len(words) * doubt)
            if anchors := [(index, span) for index in words if (span := spans[index])]:
                (first, left), (last, right) = anchors[0], anchors[-1]
                start = max(min(room.start, left.start), left.start - _reach(script.words[words.start : first]))
                end = min(max(room.end, right.end), right.end + _reach(script.words[last + 1 : words.stop]))
                yield Gap(places, Span(start, end), doubted)
            elif window := _window_of_line(script.hint, times, line, room, _reach(script.words)):
                yield Gap(places, window, doubted)


def squeezed(lines: Sequence[Script], times: Times) -> Iterator[Gap]:
    """Lines that were not found beside lines that were, which may have taken some of their sound."""
    for line, spans in enumerate(times):
        if any(spans) or len(spans) > _LONGEST_GAP:
            continue
        before, after = _timed(times, line - 1)[-_CONTEXT:], _timed(times, line + 1)[:_CONTEXT]
        if (not before and line > 0) or (not after and line + 1 < len(times)) or not (before or after):
            continue
        reach = _reach(lines[line].words)
        start = before[0][1].start - 1 if before else after[0][1].start - reach
        end = after[-1][1].end + 1 if after else before[-1][1].end + reach
        if 0 < end - start < reach + 30:
            own = [(line, index) for index in range(len(spans))]
            places = [*(place for place, _ in before), *own, *(place for place, _ in after)]
            yield Gap(places, Span(start, end), range(len(before), len(before) + len(own)))


def _timed(times: Times, line: int) -> list[tuple[tuple[int, int], Span]]:
    spans = times[line] if 0 <= line < len(times) else []
    return [((line, index), span) for index, span in enumerate(spans) if span]


def _unanchored(spans: list[Span | None]) -> Iterator[tuple[range, bool]]:
    missing = [index for index, span in enumerate(spans) if span is None]
    if 2 * len(missing) > len(spans) and len(spans) <= _LONGEST_GAP:
        # A few words can be heard by chance, so the line stands or falls as a whole.
        yield range(len(spans)), True
        return
    for _, run in groupby(enumerate(missing), lambda pair: pair[1] - pair[0]):
        indices = [index for _, index in run]
        if len(indices) <= _LONGEST_GAP:
            yield range(max(0, indices[0] - 1), min(len(spans), indices[-1] + 2)), len(indices) > _MOST_ON_TRUST


def _reach(words: Sequence[str]) -> float:
    """The longest that some words may take."""
    return 1.5 + estimated_duration(" ".join(words), _SLOW_RATE) if words else 0.0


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
