"""Gestures that a sentence might carry: where each would strike, and over which phrase."""

from dataclasses import dataclass
from itertools import groupby

from gesture_studio.selection.builtin.cues import Match, Sense
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.pull import pull, strongest

_LONGEST_OBJECT = 4
SEVEN = ("progress", "regress", "cycle", "collect", "container", "oscillation", "temporal")
_PUNCTUATION = " ,.;:!?…—–\"'“”‘’()"
R = dict(gamma=0.2, k=1.5, fit=0.25, beat=0.25, echo=0.5, bp=0.6, minor=0.55, mid2=0.8, second=0.4)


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
    remark: str = ""

    @property
    def confidence(self) -> float:
        """A word draws a gesture by itself, or by the image that it gives, if that image is clear."""
        vividness = (
            1.0
            if self.given or self.sense.name in SEVEN
            else R["mid2"]
            if self.sense.name in ("journey", "emerge")
            else R["minor"]
        )
        return float(max(self.pull * self.fit ** R["gamma"], vividness * self.fit ** R["k"]))

    def reason(self, sentence: Sentence) -> str:
        """Such as "'put' + 'into': something is put in a container"."""
        words = sorted({sentence.word_of[token] for token in self.tokens})
        runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]
        texts = (" ".join(sentence.words[word] for word in run).strip(_PUNCTUATION) for run in runs)
        quoted = " + ".join(f"'{text}'" for text in texts)
        return f"{quoted}: {self.sense.means}" + (f" ({self.remark})" if self.remark else "")


def from_match(sentence: Sentence, match: Match, intent_id: str) -> Candidate:
    cue = match.cue
    stroke = strongest(sentence, match.tokens)
    return Candidate(intent_id, cue.sense, match.tokens, stroke, cue.strength, pull(sentence.tokens[stroke]), cue.given)


def phrase_end(sentence: Sentence, candidate: Candidate) -> int:
    """The last token of the cue or, where it leaves something open, of what completes it: "into a trust fund"."""
    end = candidate.tokens[-1]
    index = end + 1
    governs = sentence.has(end, "preposition") or sentence.inflects(end, "verb")
    if governs and sentence.has(index, "object") and not sentence.has(index, "det") and not sentence.pause[end]:
        return index
    while index < len(sentence) and not sentence.pause[index - 1] and index - candidate.tokens[-1] <= _LONGEST_OBJECT:
        if sentence.has(index, "det") and end == candidate.tokens[-1] and sentence.tokens[index] != "that":
            index += 1
            continue
        verb = end == index - 1 and sentence.inflects(index, "verb") and not sentence.has(index, "verb")
        if sentence.has(index, "function") or (
            verb and not sentence.has(end, "function") and not sentence.pause[index]
        ):
            break
        end, index = index, index + 1
    return end
