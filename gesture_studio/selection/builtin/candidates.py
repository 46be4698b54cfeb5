"""Gestures that a sentence might carry: where each would strike, and over which phrase."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from gesture_studio.selection.builtin.cues import Match, Sense
from gesture_studio.selection.builtin.english import Sentence, bases, read_table, word_class

_LONGEST_OBJECT = 4
_PUNCTUATION = " ,.;:!?…—–\"'“”‘’()"
R = dict(base=0.5, least=0.2, echo=0.5)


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
        return self.fit * (R["base"] + (1 - R["base"]) * self.pull)

    def reason(self, sentence: Sentence) -> str:
        """Such as "'put' + 'into': something is put in a container"."""
        words = sorted({sentence.word_of[token] for token in self.tokens})
        runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]
        texts = (" ".join(sentence.words[word] for word in run).strip(_PUNCTUATION) for run in runs)
        quoted = " + ".join(f"'{text}'" for text in texts)
        return f"{quoted}: {self.sense.means}" + (f" ({self.remark})" if self.remark else "")


@cache
def _pulls() -> dict[str, float]:
    table = read_table("gestured.toml")
    counts = (entry.split() for entry in table["filmed"].split(","))
    filmed = {word: min(1.0, 0.45 + 0.095 * math.log(int(count))) for word, count in counts}
    return filmed | {word: float(pull) for pull, words in table["pull"].items() for word in words.split()}


@lru_cache(maxsize=50_000)
def pull(token: str) -> float:
    """How much a word draws a gesture, from 0 to 1. Of the words that no table lists, long ones draw more."""
    pulls = _pulls()
    if token in pulls:
        return pulls[token]
    plain = 0.05 if token in word_class("function") else min(0.45, 0.2 + 0.025 * len(token))
    return max(pulls.get(form, plain) for form in bases(token))


def is_listed(token: str) -> bool:
    return any(form in _pulls() or form in word_class("verb") for form in bases(token))


def strongest(sentence: Sentence, tokens: tuple[int, ...]) -> int:
    return max(tokens, key=lambda token: pull(sentence.tokens[token]))


def from_match(sentence: Sentence, match: Match, intent_id: str) -> Candidate:
    cue = match.cue
    stroke = strongest(sentence, match.tokens)
    drawn = pull(sentence.tokens[stroke])
    if cue.given or (len(match.tokens) > 1 and cue.strength > 0.9):
        # An idiom is an image in itself, however plain each of its words is.
        drawn = max(drawn, 0.85)
    return Candidate(intent_id, cue.sense, match.tokens, stroke, cue.strength, drawn, cue.given)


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
