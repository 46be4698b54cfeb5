"""What the encoder adds: doubt or support for each cue, and gestures where there is no cue."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from gesture_studio.domain.brief import Example, Marked
from gesture_studio.domain.repertoire import Intent
from gesture_studio.selection.builtin.candidates import Candidate
from gesture_studio.selection.builtin.cues import Sense
from gesture_studio.selection.builtin.english import FOLDER, Sentence
from gesture_studio.selection.builtin.head import shipped_head, softmax
from gesture_studio.selection.builtin.likeness import Likeness
from gesture_studio.selection.builtin.pull import pull
from gesture_studio.selection.builtin.reading import Vectors, load_reader

_WAYS = {"progress": "a movement that here leads forward", "regress": "a movement that here leads back"}
_PHRASE_PAR, _GIST_PAR = 0.3, 0.2
"""The share that the head must give a sense, in the phrase and in the sentence, to leave a cue as strong as it was."""
_ASIDE = 0.3
"""The least support from the sentence as a whole, which may hold more images than its main one."""
_TRUST = 0.65
"""How far the head is believed, since it has seen few sentences."""
_WELL_TAUGHT = frozenset(path.stem for path in (FOLDER / "examples").glob("*.txt"))
"""Senses with a file of examples to themselves. The head has seen only a handful of each of the others."""
_UNCUED = 0.7
"""The share that makes a word a candidate with no cue."""


class Context:
    def __init__(
        self,
        files: Sequence[Path],
        intents: Sequence[Intent],
        by_sense: Mapping[str, str],
        uncued: Sequence[tuple[Example, Marked]],
    ) -> None:
        self._reader = load_reader(*files)
        self._head = shipped_head()
        self._column = {sense: column for column, sense in enumerate(self._head.senses)}
        self._by_sense = by_sense
        self._likeness = Likeness(self._reader, self._head, intents, set(by_sense.values()), uncued)

    def weigh(self, sentence: Sentence, candidates: list[Candidate], silenced: set[int]) -> list[Candidate]:
        """Change the candidates' fit in the light of the whole sentence, and return those that the cues missed."""
        reading = self._reader.read(sentence.words)
        scores, gist = self._head.scores(reading), self._head.gist_shares(reading)
        for each in candidates:
            if not each.given:
                shares = softmax(scores[[sentence.word_of[token] for token in each.cue_tokens]].mean(axis=0))
                travels = each.sense.name == "journey"
                share = self._give_direction(each, shares) if travels else shares[self._column[each.sense.name]]
                by_gist = max(_ASIDE, _odds(gist[self._column[each.sense.name]], _GIST_PAR))
                support = _odds(share, _PHRASE_PAR) * by_gist
                trust = _TRUST if each.sense.name in _WELL_TAUGHT else _TRUST / 2
                each.fit = 1 / (1 + (1 / each.fit - 1) / math.pow(support, trust))
        claimed = silenced.union(*(each.cue_tokens for each in candidates))
        return [*self._uncued(sentence, softmax(scores), gist, claimed), *self._likeness.find(sentence, reading)]

    def _give_direction(self, candidate: Candidate, shares: Vectors) -> float:
        """Make plain travel Progress or Regress if the sentence says which way it goes. Returns the share of all."""
        ways = {name: float(shares[self._column[name]]) for name in ("journey", *_WAYS)}
        name = max(ways, key=ways.__getitem__)
        if name in _WAYS and name in self._by_sense and ways[name] > _PHRASE_PAR:
            candidate.intent_id, candidate.sense = self._by_sense[name], Sense(name, _WAYS[name])
        return sum(ways.values())

    def _uncued(self, sentence: Sentence, shares: Vectors, gist: Vectors, claimed: set[int]) -> Iterator[Candidate]:
        best, share = shares.argmax(axis=1).tolist(), shares.max(axis=1).tolist()
        for token, word in enumerate(sentence.word_of):
            name = self._head.senses[best[word]]
            agreed = share[word] > _UNCUED and gist[best[word]] > _GIST_PAR and name in self._by_sense
            if agreed and token not in claimed and not sentence.has(token, "function"):
                sense = Sense(name, "it reads like the examples of this intent")
                yield Candidate(self._by_sense[name], sense, (token,), token, 0.7 * share[word], pull(sentence, token))


def _odds(share: float, par: float) -> float:
    """What the head's share multiplies a cue's odds by, if it is wholly trusted."""
    return float(share + 0.02) / par
