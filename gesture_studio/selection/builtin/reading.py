"""Words as the encoder's vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from gesture_studio.domain.errors import UserError

Vectors = NDArray[np.float32]
_WINDOW = 64
"""Words that are read at once. Attention costs the square of this."""


class Reading(NamedTuple):
    words: Vectors
    """One unit vector for each word, in its context."""
    whole: Vectors
    """One unit vector for all of them."""


class Reader:
    def __init__(self, tokenizer: Path, model: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(4 * _WINDOW)
        options = onnxruntime.SessionOptions()
        # A sentence is too little work to share, and idle threads would spin on the window's core.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def read(self, words: Sequence[str]) -> Reading:
        vectors = np.zeros((len(words), 384), np.float32)
        whole = np.zeros(384, np.float32)
        for start in range(0, len(words), _WINDOW):
            # The tokenizer refuses half a surrogate pair, which JSON can carry.
            window = [word.encode(errors="replace").decode() for word in words[start : start + _WINDOW]]
            encoding = self._tokenizer.encode(window, is_pretokenized=True)
            ids = np.array([encoding.ids], np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            pieces = self._session.run(None, feed)[0][0]
            whole += pieces.sum(axis=0)
            for piece, word, text in zip(pieces, encoding.word_ids, encoding.tokens, strict=True):
                if word is not None and text[-1].isalnum():
                    vectors[start + word] += piece
        return Reading(unit(vectors), unit(whole))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / ((vectors * vectors).sum(axis=-1, keepdims=True) ** 0.5 + 1e-9)
    return scaled


@cache
def load_reader(tokenizer: Path, model: Path) -> Reader:
    try:
        return Reader(tokenizer, model)
    # Both libraries raise plain `Exception` for a file that they cannot parse.
    except Exception as error:
        raise UserError(f"The encoder in {tokenizer.parent} is damaged. Remove it and download it again.") from error
