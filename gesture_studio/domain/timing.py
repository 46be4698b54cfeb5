"""When each word is spoken.

An utterance's clock is its transcript's timeline if it has a place there, and otherwise starts with the utterance.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from math import inf
from typing import NamedTuple

from gesture_studio.domain.transcript import Span, Utterance

_LETTERS_PER_WORD = 6.05
"""Turns `weight` into seconds at a rate in words per minute. Both are fitted to eSpeak's American voice."""
_DIGIT = re.compile(r"\d")


class Viseme(NamedTuple):
    """A mouth shape, by SmartBody's name for it."""

    name: str
    start: float
    end: float


def weight(text: str) -> float:
    """Roughly how long a word or a line takes to say, in letters. A digit is a word, and a comma a pause."""
    return len(text) + 0.4 - 0.6 * text.count(" ") + 3 * text.count(",") + 5 * len(_DIGIT.findall(text))


def estimated_duration(text: str, speech_rate: int) -> float:
    """How long a text takes at a rate in words per minute. Quick enough to lay out a whole transcript."""
    return weight(text) * _seconds_per_letter(speech_rate)


def word_times(utterance: Utterance, speech_rate: int) -> list[Span]:
    """A span for every word: the stored one, or else an estimate within its caption or between its neighbours."""
    texts = [word.text for word in utterance.words]
    spans = [None if w.start is None or w.end is None else Span(w.start, w.end) for w in utterance.words]
    pace = _seconds_per_letter(speech_rate)
    for caption in utterance.captions:
        _fill(spans, texts, utterance.indices(caption.word_ids), caption.span.start, caption.span.end, pace)
    _fill(spans, texts, range(len(spans)), None, None, pace)
    return [span for span in spans if span is not None]


def spread(texts: Sequence[str], span: Span) -> list[Span]:
    """Estimates for some words, or whole lines, that fill a span."""
    edges = list(accumulate(map(weight, texts), initial=0.0))
    times = [span.start + (span.end - span.start) * edge / edges[-1] for edge in edges]
    return [Span(*pair) for pair in pairwise(times)]


def with_hand_times(utterance: Utterance, found: Sequence[Span]) -> list[Span]:
    """The times that were found for its words, except where a person has set them. The others make room."""
    by_hand = {
        index: Span(word.start, word.end)
        for index, word in enumerate(utterance.words)
        if word.timed_by == "hand" and word.start is not None and word.end is not None
    }
    spans = [by_hand.get(index, span) for index, span in enumerate(found)]
    for run in [list(run) for fixed, run in groupby(range(len(spans)), by_hand.__contains__) if not fixed]:
        left = spans[run[0] - 1].end if run[0] else -inf
        right = max(left, spans[run[-1] + 1].start) if run[-1] + 1 < len(spans) else inf
        fitted = [Span(*(min(max(time, left), right) for time in spans[index])) for index in run]
        if by_hand and any(span.start >= span.end for span in fitted):
            length = spans[run[-1]].end - spans[run[0]].start
            room = Span(max(0.0, right - length) if left == -inf else left, left + length if right == inf else right)
            fitted = spread([utterance.words[index].text for index in run], room)
        spans[run[0] : run[-1] + 1] = fitted
    return spans


def _seconds_per_letter(speech_rate: int) -> float:
    return 60 / speech_rate / _LETTERS_PER_WORD


def _fill(
    spans: list[Span | None],
    texts: list[str],
    indices: Sequence[int],
    start: float | None,
    end: float | None,
    pace: float,
) -> None:
    """Share out the time between known neighbours, or the given edges, among each run of untimed words."""
    runs = [list(run) for untimed, run in groupby(indices, lambda index: spans[index] is None) if untimed]
    for run in runs:
        previous = spans[run[0] - 1] if run[0] != indices[0] else None
        following = spans[run[-1] + 1] if run[-1] != indices[-1] else None
        own = [texts[index] for index in run]
        natural = sum(map(weight, own)) * pace
        left = previous.end if previous else start
        right = following.start if following else end
        if left is None:
            left = 0.0 if right is None else max(0.0, right - natural)
        right = left + natural if right is None else max(left, right)
        for index, span in zip(run, spread(own, Span(left, right)), strict=True):
            spans[index] = span
