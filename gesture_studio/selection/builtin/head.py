"""The trained head, which reads a phrase's sense from the encoder's vectors. training.py makes its weights."""

from functools import cache
from typing import NamedTuple

import numpy as np

from gesture_studio.selection.builtin.english import FOLDER
from gesture_studio.selection.builtin.reading import Reading, Vectors

WEIGHTS = FOLDER / "head.npz"
ARRAYS = ("phrase", "sentence", "bias", "gist")


class Head(NamedTuple):
    senses: list[str]
    phrase: Vectors
    sentence: Vectors
    bias: Vectors
    gist: Vectors
    """Reads the sense of a sentence as a whole. Its last row is the bias."""
    taught: frozenset[str]
    """The shipped repertoires' examples, which need not be read again at each start."""

    def scores(self, reading: Reading) -> Vectors:
        """A row for each word, a column for each sense. A phrase's scores are the mean of its words'."""
        scores: Vectors = reading.words @ self.phrase + reading.whole @ self.sentence + self.bias
        return scores

    def gist_shares(self, reading: Reading) -> Vectors:
        return softmax(reading.whole @ self.gist[:-1] + self.gist[-1])


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return shares


@cache
def shipped_head() -> Head:
    with np.load(WEIGHTS) as stored:
        weights = (stored[name].astype(np.float32) for name in ARRAYS)
        phrase, sentence, bias, gist = weights
        return Head(stored["senses"].tolist(), phrase, sentence, bias, gist, frozenset(stored["taught"].tolist()))
