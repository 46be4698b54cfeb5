"""Finding an intent that the lexicon does not know, from its description and its examples."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gesture_studio.domain.brief import Example, Marked
from gesture_studio.domain.forbidden import forbidden
from gesture_studio.domain.repertoire import Intent
from gesture_studio.domain.words import split_words
from gesture_studio.selection.builtin.candidates import Candidate
from gesture_studio.selection.builtin.cues import Sense
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.head import Head
from gesture_studio.selection.builtin.reading import Reader, Reading, Vectors, unit

_MOST_GESTURES = 60
"""Of the project's own gestures, only the last so many are read, which bounds the time that learning takes."""
_ALIKE = 0.37
"""The likeness at which a sentence is as likely to call for an intent as not."""


class Sample(NamedTuple):
    whole: Vectors
    phrase: Vectors


@lru_cache(maxsize=4096)
def _sample(reader: Reader, words: tuple[str, ...], phrase: tuple[int, ...]) -> Sample:
    sentence, reading = Sentence(words), reader.read(words)
    meaningful = {word for token, word in enumerate(sentence.word_of) if not sentence.has(token, "function")}
    chosen = [word for word in phrase if word in meaningful] or list(phrase) or sorted(meaningful) or [0]
    return Sample(reading.whole, unit(reading.words[chosen].mean(axis=0)))


def _texts(intent: Intent, head: Head, in_lexicon: bool) -> Iterator[tuple[tuple[str, ...], tuple[int, ...]]]:
    for example in intent.examples:
        if not (in_lexicon and example.text in head.taught) and (words := split_words(example.text)):
            yield tuple(words), tuple(sorted(forbidden(words, [example.phrase])))
    if not in_lexicon:
        for text in (f"{intent.name}: {intent.description}", ", ".join(intent.cues)):
            if words := split_words(text):
                yield tuple(words), ()


class Likeness:
    def __init__(
        self,
        reader: Reader,
        head: Head,
        intents: Sequence[Intent],
        in_lexicon: set[str],
        uncued: Sequence[tuple[Example, Marked]],
    ) -> None:
        samples: defaultdict[str | None, list[Sample]] = defaultdict(list)
        for intent in intents:
            samples[intent.id] += (_sample(reader, *text) for text in _texts(intent, head, intent.id in in_lexicon))
        for example, mark in uncued[-_MOST_GESTURES:]:
            samples[mark.intent_id].append(_sample(reader, example.words, tuple(range(mark.first, mark.last + 1))))
        self._intents = [intent for intent in intents if samples[intent.id]]
        if not self._intents:
            return
        groups = [samples[intent.id] for intent in self._intents]
        self._starts = np.cumsum([0, *map(len, groups[:-1])])
        self._wholes = np.stack([each.whole for group in groups for each in group])
        self._gists = unit(np.add.reduceat(self._wholes, self._starts))
        self._phrases = unit(
            np.add.reduceat(np.stack([each.phrase for group in groups for each in group]), self._starts)
        )
        # A description alone is less like any sentence than examples are, and the lexicon needs little help.
        self._needed = [
            _ALIKE + (0.2 if intent.id in in_lexicon else -0.04 if len(group) == 1 else 0)
            for intent, group in zip(self._intents, groups, strict=True)
        ]

    def find(self, sentence: Sentence, reading: Reading) -> list[Candidate]:
        """The one intent that the sentence is most like, on the word that is most like its phrases."""
        if not self._intents:
            return []
        tokens = [token for token in range(len(sentence)) if not sentence.has(token, "function")]
        tokens = tokens or list(range(len(sentence)))
        by_word = reading.words[[sentence.word_of[token] for token in tokens]] @ self._phrases.T
        nearest = np.maximum.reduceat(self._wholes @ reading.whole, self._starts)
        margins = 0.3 * (self._gists @ reading.whole) + 0.3 * nearest + 0.4 * by_word.max(axis=0) - self._needed
        best = int(margins.argmax())
        if margins[best] < 0:
            return []
        intent, token = self._intents[best], tokens[int(by_word[:, best].argmax())]
        fit = 0.97 / (1 + math.exp(-20 * margins[best]))
        sense = Sense(intent.id, f"it reads like the description and examples of {intent.name}")
        return [Candidate(intent.id, sense, (token,), token, fit, pull=0.85, given=True)]
