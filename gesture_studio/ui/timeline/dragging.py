"""What a drag on the timeline shows as it goes, and does when it ends."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gesture_studio.domain.edits import observing, review
from gesture_studio.domain.gesture import Gesture
from gesture_studio.domain.transcript import Span, Utterance
from gesture_studio.ui.session import Session
from gesture_studio.ui.timeline.annotating import observe
from gesture_studio.ui.timeline.lanes import Lane
from gesture_studio.ui.timeline.placement import Place

Grip = Literal["start", "end", "body"]


@dataclass
class Drag:
    """Both functions are given the time under the pointer."""

    lane: Lane
    ghost: Callable[[float], Span]
    drop: Callable[[float], object]


class Words:
    """An utterance's words, by their times on the timeline."""

    def __init__(self, session: Session, place: Place) -> None:
        self.utterance = session.project.get(Utterance, place.utterance_id)
        self.offset = place.offset
        self._times = session.schedule(self.utterance).words

    def at(self, time: float) -> int:
        return max(0, bisect_right(self._times, time - self.offset, key=lambda span: span.start) - 1)

    def span(self, first: int, last: int) -> Span:
        return Span(self._times[first].start + self.offset, self._times[last].end + self.offset)

    def drag(self, lane: Lane, ends: Callable[[int], tuple[int, int]], drop: Callable[[int, int], object]) -> Drag:
        """A drag that snaps to words. `ends` gives the first and the last from the word under the pointer."""
        return Drag(lane, lambda time: self.span(*ends(self.at(time))), lambda time: drop(*ends(self.at(time))))

    def sweep(self, lane: Lane, pressed: float, drop: Callable[[int, int], object]) -> Drag:
        anchor = self.at(pressed)
        return self.drag(lane, lambda word: (min(anchor, word), max(anchor, word)), drop)


def phrase_drag(session: Session, words: Words, gesture: Gesture, grip: Grip, pressed: float) -> Drag:
    indices, anchor = words.utterance.indices(gesture.word_ids), words.at(pressed)
    first, last = indices[0], indices[-1]

    def ends(word: int) -> tuple[int, int]:
        if grip == "body":
            by = max(-first, min(word - anchor, len(words.utterance.words) - 1 - last))
            return first + by, last + by
        return (min(word, last), last) if grip == "start" else (first, max(word, first))

    def drop(first: int, last: int) -> None:
        session.apply(lambda project: review.set_phrase(project, gesture.id, words.utterance.phrase(first, last)))

    return words.drag("gestures", ends, drop)


def stroke_drag(session: Session, words: Words, gesture: Gesture) -> Drag:
    def drop(word: int, _: int) -> None:
        session.apply(lambda project: review.set_stroke(project, gesture.id, words.utterance.word_ids[word]))

    return words.drag("words", lambda word: (word, word), drop)


def theme_drag(session: Session, words: Words, pressed: float) -> Drag:
    def drop(first: int, last: int) -> None:
        utterance = words.utterance
        session.apply(lambda project: review.toggle_theme(project, utterance.id, utterance.phrase(first, last)))

    return words.sweep("focus", pressed, drop)


def word_edge_drag(session: Session, words: Words, word: int, grip: Grip, pressed: float) -> Drag:
    moved = _moving(words.span(word, word), grip, pressed)

    def drop(time: float) -> None:
        span = Span(*(edge - words.offset for edge in moved(time)))
        session.apply(lambda p: observing.retime_word(p, words.utterance.id, words.utterance.word_ids[word], span))

    return Drag("words", moved, drop)


def observed_drag(session: Session, gesture: Gesture, grip: Grip, pressed: float) -> Drag:
    assert gesture.observation
    moved = _moving(Span(gesture.observation.start, gesture.observation.end), grip, pressed)
    return Drag("speaker", moved, lambda time: session.apply(lambda p: observing.retime(p, gesture.id, moved(time))))


def observing_drag(session: Session, pressed: float) -> Drag:
    def swept(time: float) -> Span:
        return Span(max(0.0, min(pressed, time)), max(0.0, pressed, time))

    return Drag("speaker", swept, lambda time: observe(session, swept(time)))


def _moving(span: Span, grip: Grip, pressed: float) -> Callable[[float], Span]:
    def moved(time: float) -> Span:
        by = time - pressed
        if grip == "start":
            return Span(max(0.0, min(span.start + by, span.end - observing.SHORTEST)), span.end)
        if grip == "end":
            return Span(span.start, max(span.end + by, span.start + observing.SHORTEST))
        by = max(by, -span.start)
        return Span(span.start + by, span.end + by)

    return moved
