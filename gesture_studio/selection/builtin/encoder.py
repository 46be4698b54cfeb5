"""The sentence encoder: where it is kept, its one download, and the vectors that it gives."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gesture_studio.domain.errors import Cancelled, UserError
from gesture_studio.files import explained, user_folder, write_whole

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Vectors = NDArray[float32]

NAME = "Xenova/all-MiniLM-L6-v2"
MEGABYTES = 24
FOLDER_VARIABLE = "GESTURE_STUDIO_ENCODER"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_WINDOW = 64
"""Words that are read at once. Attention costs the square of this."""


def _in_folder(folder: Path) -> list[Path] | None:
    paths = [folder / name for name in _FILES]
    return paths if all(path.is_file() for path in paths) else None


def _encoder_files() -> list[Path] | None:
    """Looks only on this computer. A folder that is named is the only place looked in."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        return _in_folder(Path(folder))
    if copied := _in_folder(user_folder("cache") / "encoder"):
        return copied
    from huggingface_hub.constants import HF_HUB_CACHE

    # The hub's own look-up takes 0.3 s to import, so this reads the cache's documented layout.
    snapshots = Path(HF_HUB_CACHE, "models--" + NAME.replace("/", "--"), "snapshots")
    return next(filter(None, map(_in_folder, sorted(snapshots.glob("*")))), None)


def encoder_installed() -> bool:
    return _encoder_files() is not None


def download_encoder(progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Fetch the encoder into the user's Hugging Face cache. `progress` is told of bytes, and may raise `Cancelled`."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or self.n))

    try:
        for name in _FILES:
            hf_hub_download(NAME, name, tqdm_class=Bar)
    except Cancelled:
        raise
    # The hub raises its own errors, the system's, and those of whichever HTTP library this version of it uses.
    except Exception as error:
        raise UserError(
            f"Cannot download the encoder {NAME}: {str(error).partition(chr(10))[0].rstrip('.')}. "
            "Try again, or give a folder that holds it: gesture-studio download --from FOLDER."
        ) from error


def copy_encoder(folder: Path) -> None:
    """Take the encoder from a folder, for a computer that cannot download it."""
    paths = _in_folder(folder)
    if paths is None:
        raise UserError(f"{folder} does not hold the encoder {NAME}. It needs {' and '.join(_FILES)}.")
    _load(*paths)
    for name, path in zip(_FILES, paths, strict=True):
        with explained("read", path):
            data = path.read_bytes()
        write_whole(user_folder("cache") / "encoder" / name, data)


class Reading(NamedTuple):
    words: Vectors
    """One unit vector for each word, in its context."""
    whole: Vectors
    """One unit vector for all of them."""


class Encoder:
    def __init__(self, tokenizer: Path, model: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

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
        import numpy as np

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
def _load(tokenizer: Path, model: Path) -> Encoder:
    try:
        return Encoder(tokenizer, model)
    # Both libraries raise plain `Exception` for a file that they cannot parse.
    except Exception as error:
        raise UserError(f"The encoder in {tokenizer.parent} is damaged. Remove it and download it again.") from error


def installed_encoder() -> Encoder | None:
    """The encoder, loaded once for the process, or None if it has not been downloaded."""
    files = _encoder_files()
    return _load(*files) if files else None
