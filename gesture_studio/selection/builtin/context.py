"""What the encoder adds: doubt or support for each cue, and gestures where there is no cue."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from gesture_studio.domain.brief import Example, Marked
from gesture_studio.domain.repertoire import Intent
from gesture_studio.selection.builtin.candidates import Candidate
from gesture_studio.selection.builtin.cues import NOTHING, Sense
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.head import shipped_head, softmax
from gesture_studio.selection.builtin.likeness import Likeness
from gesture_studio.selection.builtin.pull import pull
from gesture_studio.selection.builtin.reading import Vectors, load_reader

_WAYS = {"progress": "a movement that here leads forward", "regress": "a movement that here leads back"}
P = dict(gt=0.2, gb=0.6, way=0.3, beta=0.7, tau=0.3, floor=0.02, alone=0.55, scale=0.75)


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
        scores = self._head.scores(reading)
        gist = self._head.gist_shares(reading)
        for each in candidates:
            if not each.given:
                shares = softmax(scores[[sentence.word_of[token] for token in each.tokens]].mean(axis=0))
                share = float(shares[self._column[each.sense.name]])
                if each.sense.name == "journey":
                    share = self._give_direction(each, shares)
                support = (share + P["floor"]) / P["tau"]
                each.gist = float(gist[self._column[each.sense.name]])
                support *= ((each.gist + 0.02) / P["gt"]) ** P["gb"]
                each.fit = 1 / (1 + (1 / each.fit - 1) / math.pow(support, P["beta"]))
        found = self._likeness.find(sentence, reading)
        claimed = silenced.union(*(each.tokens for each in candidates))
        shares = softmax(scores)
        shares[:, self._column[NOTHING]] = 0
        best, share = shares.argmax(axis=1).tolist(), shares.max(axis=1).tolist()
        for token, word in enumerate(sentence.word_of):
            name = self._head.senses[best[word]]
            plain = token in claimed or sentence.has(token, "function")
            if share[word] > P["alone"] and not plain and name in self._by_sense:
                sense = Sense(name, "it reads like the examples of this intent")
                fit = P["scale"] * share[word]
                found.append(Candidate(self._by_sense[name], sense, (token,), token, fit, pull(sentence, token)))
        return found

    def _give_direction(self, candidate: Candidate, shares: Vectors) -> float:
        """Make plain travel Progress or Regress if the sentence says which way it goes. Returns the share of all."""
        ways = {name: float(shares[self._column[name]]) for name in ("journey", *_WAYS)}
        name = max(ways, key=ways.__getitem__)
        if name in _WAYS and name in self._by_sense and ways[name] > P["way"]:
            candidate.intent_id, candidate.sense = self._by_sense[name], Sense(name, _WAYS[name])
        return sum(ways.values())
