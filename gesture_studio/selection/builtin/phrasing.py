"""The words that a gesture spans, and the one that it strikes."""

from collections.abc import Callable, Container
from itertools import pairwise, takewhile

from gesture_studio.selection.builtin.candidates import PLAIN, Candidate
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.pull import pull, strongest

_LONGEST_OBJECT = 3
_LONGEST_GAP = 4
"""Words between two parts of a cue that one gesture can still span."""
_REACH = 3
"""Words beyond its own phrase at which a gesture may strike."""
_STRESSED = 0.5
"""The pull at which even a function word can carry a stroke."""
_VIVID = 0.62
"""The pull of a word that takes the stroke from the cue whose phrase it is in."""


def phrase(sentence: Sentence, candidate: Candidate, closed: Container[int]) -> range:
    """The cue's tokens, with what leads and completes them: "goes into a fund". It keeps off `closed` words."""

    def joins(index: int) -> bool:
        return index < len(sentence) and not sentence.opens(index) and sentence.word_of[index] not in closed

    first, last = _struck_part(candidate)
    if candidate.sense.name == "beat":
        return range(first, last + 1)
    if not sentence.opens(first) and sentence.word_of[first - 1] not in closed:
        verb = sentence.inflects(first - 1, "verb") and not sentence.has(first - 1, "function")
        verb = verb and not sentence.has(first - 2, "article") and first == candidate.cue_tokens[0]
        directed = sentence.has(first, "preposition") or sentence.has(first, "direction")
        directed = directed and candidate.sense.name != "temporal"
        first -= sentence.has(first - 1, "article") or (verb and directed)
    tokens = range(first, _completed(sentence, last, joins) + 1)
    return (
        tokens
        if candidate.given or candidate.vividness == PLAIN
        else _to_the_stress(sentence, candidate, tokens, joins)
    )


def _to_the_stress(sentence: Sentence, candidate: Candidate, tokens: range, joins: Callable[[int], bool]) -> range:
    """A stroke goes with the stress of its clause, so the phrase takes in a vivid word close by: "a huge stride"."""

    def attached(index: int) -> bool:
        return joins(index) and not any(sentence.has(index, name) for name in ("linker", "relative", "subject"))

    after = takewhile(attached, range(tokens.stop, tokens.stop + _REACH))
    led = not sentence.opens(tokens.start) and attached(tokens.start - 1) and candidate.tokens == candidate.cue_tokens
    best = strongest(sentence, (*tokens, *after, *([tokens.start - 1] if led else [])))
    if best in tokens or pull(sentence, best) < _VIVID:
        return tokens
    if best < tokens.start:
        return range(best - (sentence.has(best - 1, "article") and joins(best - 1)), tokens.stop)
    return range(tokens.start, _completed(sentence, best, joins) + 1)


def _struck_part(candidate: Candidate) -> tuple[int, int]:
    first, last = candidate.tokens[0], candidate.tokens[-1]
    for before, token in pairwise(candidate.tokens):
        if token - before > _LONGEST_GAP + 1:
            if token > candidate.stroke:
                return first, before
            first = token
    return first, last


def _completed(sentence: Sentence, last: int, joins: Callable[[int], bool]) -> int:
    """The end of the object that follows a token, if one does."""
    if sentence.inflects(last, "when"):
        return last
    index = last + 1
    if joins(index) and (sentence.tokens[index] in ("of", "to") or sentence.has(index, "particle")):
        index += 1
    governed = sentence.has(index - 1, "preposition")
    if joins(index) and sentence.has(index, "det") and (governed or sentence.tokens[index] != "that"):
        index += 1
    for at in range(index, index + _LONGEST_OBJECT):
        if not joins(at) or sentence.has(at, "function") or sentence.has(at, "opener"):
            break
        modified = at == index + 1 and sentence.has(index - 1, "article") and sentence.has(at + 1, "function")
        closes = sentence.pause[at] and (sentence.has(at, "verb") or sentence.tokens[at].endswith(("s", "ing")))
        if sentence.inflects(at, "verb") and not (modified or closes or sentence.has(at - 1, "function")):
            break
        if sentence.tokens[at : at + 2] in (["kind", "of"], ["sort", "of"]):
            break
        last = at
    if sentence.tokens[index - 1] == "between" and joins(last + 2) and sentence.tokens[last + 1] == "and":
        return _completed(sentence, last + 1, joins)
    if joins(last + 1) and sentence.has(last, "preposition") and sentence.has(last + 1, "object"):
        last += 1
    return last


def stroke(sentence: Sentence, candidate: Candidate, tokens: range) -> int:
    """A stroke falls on a stressed word, and a cue such as "in" has none of its own."""
    stressed = [token for token in tokens if not sentence.has(token, "function") or pull(sentence, token) > _VIVID]
    best = strongest(sentence, (*stressed, candidate.stroke))
    unstressed = pull(sentence, candidate.stroke) < _STRESSED and sentence.has(candidate.stroke, "function")
    return best if unstressed or pull(sentence, best) >= max(_VIVID, candidate.pull) else candidate.stroke
