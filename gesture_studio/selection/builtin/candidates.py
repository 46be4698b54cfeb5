"""Gestures that a sentence might carry: where each would strike, and over which phrase."""

import math
from collections.abc import Container
from dataclasses import dataclass
from itertools import groupby

from gesture_studio.selection.builtin.cues import STRENGTHS, Match, Sense
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.pull import pull, strongest

_LONGEST_OBJECT = 3
_PUNCTUATION = " ,.;:!?…—–\"'“”‘’()"
_VIVIDNESS = {
    **dict.fromkeys(("progress", "regress", "cycle", "collect", "container", "oscillation", "temporal"), 1.0),
    **dict.fromkeys(("journey", "emerge", "up", "down", "force", "stop"), 0.8),
}
"""How far a sense calls for a gesture on any words at all. The rest, such as a size, lean more on the word."""


@dataclass
class Candidate:
    intent_id: str
    sense: Sense
    tokens: tuple[int, ...]
    stroke: int
    fit: float
    """How likely the words are to have this sense here."""
    pull: float
    """How likely a speaker is to gesture on them, if they have."""
    given: bool = False
    """It comes from the project's own cues, examples or gestures."""
    fallback: bool = False
    """It is wanted only if nothing else is."""
    favour: float = 1.0
    """How likely this reviewer is to want it, against one who has decided nothing."""
    remark: str = ""

    @property
    def confidence(self) -> float:
        """A word draws a gesture by itself, or by the image that it gives, if that image is clear."""
        vividness = 1.0 if self.given else _VIVIDNESS.get(self.sense.name, 0.55)
        return self.favour * max(self.pull * math.pow(self.fit, 0.15), vividness * math.pow(self.fit, 1.8))

    def reason(self, sentence: Sentence) -> str:
        """Such as "'put' + 'into': something is put in a container"."""
        words = sorted({sentence.word_of[token] for token in self.tokens})
        runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]
        texts = (" ".join(sentence.words[word] for word in run).strip(_PUNCTUATION) for run in runs)
        quoted = " + ".join(f"'{text}'" for text in texts)
        return f"{quoted}: {self.sense.means}" + (f" ({self.remark})" if self.remark else "")


def from_match(sentence: Sentence, match: Match, intent_id: str) -> Candidate:
    cue = match.cue
    meaningful = tuple(token for token in match.tokens if not sentence.has(token, "det"))
    stroke = strongest(sentence, meaningful or match.tokens)
    asked_for = cue.given and cue.strength == STRENGTHS["sure"]
    # "Progress Street" is no progress.
    named = not cue.given and len(match.tokens) == 1 and sentence.is_name(stroke)
    return Candidate(
        intent_id,
        cue.sense,
        match.tokens,
        stroke,
        cue.strength * (0.3 if named else 1),
        1.0 if asked_for else pull(sentence, stroke),
        cue.given,
    )


def phrase(sentence: Sentence, candidate: Candidate, closed: Container[int]) -> tuple[int, ...]:
    """The cue's tokens, with what leads and completes them: "goes into a fund". It keeps off `closed` words."""

    def free(index: int) -> bool:
        return index < len(sentence) and not sentence.opens(index) and sentence.word_of[index] not in closed

    if candidate.sense.name == "beat":
        return candidate.tokens
    first, last = candidate.tokens[0], candidate.tokens[-1]
    if sentence.has(first - 1, "article") and not sentence.opens(first) and sentence.word_of[first - 1] not in closed:
        first -= 1
    elif sentence.has(first, "preposition") and not sentence.opens(first) and sentence.word_of[first - 1] not in closed:
        first -= sentence.inflects(first - 1, "verb") and not sentence.has(first - 1, "function")
    index = last + 1
    if sentence.inflects(last, "when"):
        return tuple(range(first, index))
    if free(index) and (sentence.tokens[index] in ("of", "to") or sentence.has(index, "particle")):
        index += 1
    governed = sentence.has(index - 1, "preposition")
    if free(index) and sentence.has(index, "det") and (governed or sentence.tokens[index] != "that"):
        index += 1
    for at in range(index, index + _LONGEST_OBJECT):
        if not free(at) or sentence.has(at, "function") or sentence.has(at, "opener"):
            break
        if sentence.inflects(at, "verb") and not sentence.has(at - 1, "function") and not sentence.pause[at]:
            break
        last = at
    if free(last + 1) and sentence.has(last, "preposition") and sentence.has(last + 1, "object"):
        last += 1
    return tuple(range(first, last + 1))
