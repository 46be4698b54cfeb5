"""When each word is spoken.

An utterance's clock is its transcript's timeline if it has a place there, and otherwise starts with the utterance.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from gesture_studio.domain.transcript import Span, Utterance

_LETTERS_PER_WORD = 6.6
"""The mean of `weight` over spoken English, which turns words per minute into seconds."""


class Viseme(NamedTuple):
    """A mouth shape, by SmartBody's name for it."""

    name: str
    start: float
    end: float


def weight(text: str) -> float:
    """Roughly how long a word takes to say, in letters."""
    return 2 + len(text) + 3 * sum(map(str.isdigit, text))


def estimated_duration(text: str, speech_rate: int) -> float:
    """How long a text takes at a rate in words per minute. Quick enough to lay out a whole transcript."""
    return (len(text) + text.count(" ") + 2) * _seconds_per_letter(speech_rate)


def word_times(utterance: Utterance, speech_rate: int) -> list[Span]:
    """A span for every word: the stored one, or else an estimate within its caption or between its neighbours."""
    texts = [word.text for word in utterance.words]
    spans = [None if w.start is None or w.end is None else Span(w.start, w.end) for w in utterance.words]
    pace = _seconds_per_letter(speech_rate)
    for caption in utterance.captions:
        _fill(spans, texts, utterance.indices(caption.word_ids), caption.span.start, caption.span.end, pace)
    _fill(spans, texts, range(len(spans)), None, None, pace)
    return [span for span in spans if span is not None]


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
        edges = list(accumulate((weight(texts[index]) for index in run), initial=0.0))
        natural = edges[-1] * pace
        left = previous.end if previous else start
        right = following.start if following else end
        if left is None:
            left = 0.0 if right is None else max(0.0, right - natural)
        right = left + natural if right is None else max(left, right)
        scale = (right - left) / edges[-1]
        for offset, index in enumerate(run):
            spans[index] = Span(left + edges[offset] * scale, left + edges[offset + 1] * scale)
