"""Words as the encoder's vectors."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from gesture_studio.domain.errors import UserError

Vectors = NDArray[np.float32]
_WIDTH = 384
_MOST_PIECES = 7
"""Of one word, so that a window stays under the 512 that the model can take."""
_WINDOW = 64
"""Words that are read at once. Attention costs the square of this."""


class Reading(NamedTuple):
    words: Vectors
    """One unit vector for each word, in its context."""
    whole: Vectors
    """One unit vector for all of them."""


class Reader:
    def __init__(self, tokenizer: Path, model: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._start, self._end = self._tokenizer.encode("", padding=None).ids
        self._pieces = lru_cache(maxsize=4096)(self._word_pieces)
        options = onnxruntime.SessionOptions()
        # A sentence is too little work to share, and idle threads would spin on the window's core.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def _word_pieces(self, word: str) -> list[tuple[int, bool]]:
        """The ids of a word's pieces, and whether each is more than punctuation."""
        # The tokenizer refuses half a surrogate pair, which JSON can carry.
        text = word.encode(errors="replace").decode()
        ids = self._tokenizer.encode(text, add_special_tokens=False, padding=None).ids[:_MOST_PIECES]
        return [
            (each, piece[-1].isalnum()) for each, piece in zip(ids, self._tokenizer.decode_tokens(ids), strict=True)
        ]

    def commonest(self, count: int) -> list[str]:
        """The commonest English words. The vocabulary lists words by frequency, from "the" on."""
        ids = self._tokenizer.get_vocab()
        words = [word for word in sorted(ids, key=ids.__getitem__) if ids[word] >= ids["the"] and word.isalpha()]
        return ["a", "i", *words][:count]

    def read(self, words: Sequence[str]) -> Reading:
        vectors = np.zeros((len(words), _WIDTH), np.float32)
        whole = np.zeros(_WIDTH, np.float32)
        for start in range(0, len(words), _WINDOW):
            window = enumerate(words[start : start + _WINDOW], start)
            pieces = [(index, *piece) for index, word in window for piece in self._pieces(word)]
            ids = np.array([[self._start, *(each for _, each, _ in pieces), self._end]], np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states = self._session.run(None, feed)[0][0]
            whole += states.sum(axis=0)
            for state, (index, _, spoken) in zip(states[1:-1], pieces, strict=True):
                if spoken:
                    vectors[index] += state
        return Reading(unit(vectors), unit(whole))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / ((vectors * vectors).sum(axis=-1, keepdims=True) ** 0.5 + 1e-9)
    return scaled


@cache
def load_reader(tokenizer: Path, model: Path) -> Reader:
    try:
        reader = Reader(tokenizer, model)
        reader.read(["Hello"])
    # Both libraries raise plain `Exception` for a file that they cannot use.
    except Exception as error:
        raise UserError(
            f"The encoder in {tokenizer.parent} is damaged, or is another model. "
            "Put a good copy there, or run: gesture-studio download --force"
        ) from error
    return reader
