"""Gestures that a sentence might carry: where each would strike, and over which phrase."""

import math
from dataclasses import dataclass
from itertools import groupby, pairwise

from gesture_studio.selection.builtin.cues import STRENGTHS, Match, Sense
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.pull import pull, strongest

_PUNCTUATION = " ,.;:!?…—–\"'“”‘’()"
_VIVIDNESS = {
    **dict.fromkeys(("progress", "regress", "cycle", "collect", "container", "oscillation", "temporal"), 1.0),
    "journey": 0.9,
    **dict.fromkeys(("emerge", "greeting", "up", "down", "force", "stop"), 0.8),
}
"""How far a sense calls for a gesture on any words at all. The rest, such as a size, lean more on the word."""
PLAIN = 0.55
"""The vividness of the rest."""
_MOST_FOR_BEAT = 0.55
"""The greatest claim of a gesture that says nothing."""
_IMAGE_ALONE = 0.75
"""The confidence of the clearest image on words that draw no gesture by themselves."""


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
    evidence: tuple[int, ...] = ()
    """The whole cue, of which the gesture may span only a part."""

    @property
    def cue_tokens(self) -> tuple[int, ...]:
        return self.evidence or self.tokens

    @property
    def claim(self) -> float:
        """Its claim to one of the utterance's few gestures: by the word itself, or by its image, if that is clear.

        Pull is a logarithm, so only a word near the top of its scale outdoes an image, and none the clearest.
        """
        by_word = 2.1 * self.pull**3 * math.pow(self.fit, 0.2)
        most = _MOST_FOR_BEAT if self.sense.name == "beat" else math.pow(self.vividness * self.fit, 0.3)
        return self.favour * max(min(by_word, most), self._by_image)

    @property
    def confidence(self) -> float:
        """How likely a speaker is to make this gesture here. That rests more on the word than on the image."""
        by_word = self.pull * math.pow(self.fit, 0.12)
        return self.favour * max(by_word, (1 if self.given else _IMAGE_ALONE) * self._by_image)

    @property
    def vividness(self) -> float:
        return 1.0 if self.given else _VIVIDNESS.get(self.sense.name, PLAIN)

    @property
    def _by_image(self) -> float:
        return self.vividness * math.pow(self.fit, 1.8)

    def reason(self, sentence: Sentence) -> str:
        """Such as "'put' + 'into': something is put in a container"."""
        words = sorted({sentence.word_of[token] for token in self.cue_tokens})
        runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]
        texts = (" ".join(sentence.words[word] for word in run).strip(_PUNCTUATION) for run in runs)
        quoted = " + ".join(f"'{text}'" for text in texts)
        return f"{quoted}: {self.sense.means}" + (f" ({self.remark})" if self.remark else "")


def from_match(sentence: Sentence, match: Match, intent_id: str) -> Candidate:
    cue = match.cue
    tokens = _gestured_part(sentence, match.tokens)
    meaningful = tuple(token for token in tokens if not (sentence.has(token, "det") or sentence.has(token, "be")))
    stroke = strongest(sentence, meaningful or tokens)
    asked_for = cue.given and cue.strength == STRENGTHS["sure"]
    # "Progress Street" is no progress.
    named = not cue.given and len(match.tokens) == 1 and sentence.is_name(stroke)
    skipped = match.tokens[-1] - match.tokens[0] + 1 - len(match.tokens)
    fit = cue.strength * (0.1 if named else 1) * (1 - 0.01 * skipped)
    drawn = 1.0 if asked_for else pull(sentence, stroke)
    return Candidate(intent_id, cue.sense, tokens, stroke, fit, drawn, cue.given, evidence=match.tokens)


def _gestured_part(sentence: Sentence, tokens: tuple[int, ...]) -> tuple[int, ...]:
    """In "put a little into a fund" the verb tells the sense, but the hand moves on "into a fund"."""
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        parted = token - before > 2 or (token - before == 2 and not sentence.has(before + 1, "object"))
        if parted and sentence.tokens[token] in ("in", "into", "inside", "within") and not sentence.pause[token]:
            return tokens[at:]
    return tokens
