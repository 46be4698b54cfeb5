"""Listening for a known text in sound that may hold other speech, or only part of the text. It holds the GIL.

Forced alignment gives times even to the wrong words. Here the text's own word order is only made likely, and must
beat decoys that can stand for any speech, so a word that is heard is evidence that it was said.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log10
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gesture_studio.speech.decoder import DECOYS, RATE, Segment, decode, new_decoder
from gesture_studio.speech.pronunciation import pronunciations

_SILENT = 0.015
_DECOY_SHARE = 0.9
_ON_SCRIPT = 0.95
"""The chance that the next word is one that follows in the text."""
_SEARCH = {
    "fwdflat": False, "lw": 10, "beam": 1e-70, "pbeam": 1e-70, "wbeam": 1e-45, "lpbeam": 1e-60, "lponlybeam": 1e-45,
    "maxhmmpf": 600, "maxwpf": 5,
}  # fmt: skip


def names_of(words: Sequence[str]) -> list[str]:
    """What recognition calls each word. Words that sound the same share a name."""
    return ["_".join(pronunciations(word)[0]) for word in words]


def recognize(words: tuple[str, ...], samples: NDArray[np.int16]) -> list[Segment]:
    """A word that is heard in silence was guessed from the text, and those around it have moved to make room."""
    heard = decode(_decoder(words), samples)
    silent = _SILENT * samples.std() if heard else 0
    guessed = [
        at for at, each in enumerate(heard) if samples[int(each.start * RATE) : int(each.end * RATE)].std() <= silent
    ]
    moved = {at + offset for at in guessed if heard[at].name not in DECOYS for offset in range(-2, 3)}
    return [each._replace(name="") if at in moved else each for at, each in enumerate(heard)]


@lru_cache(maxsize=1)
def _decoder(words: tuple[str, ...]) -> Any:
    names = names_of(words)
    entries = [f"{name} {phones}" for name, phones in DECOYS.items()]
    for name, word in dict(zip(names, words, strict=True)).items():
        for way, phones in enumerate(pronunciations(word), 1):
            entries.append(f"{name}{f'({way})' if way > 1 else ''} {' '.join(phones)}")
    with tempfile.TemporaryDirectory() as folder:
        dictionary, model = Path(folder, "words.dict"), Path(folder, "words.lm")
        dictionary.write_text("\n".join(entries) + "\n")
        model.write_text("\n".join(_language_model(names)) + "\n")
        return new_decoder(dict=str(dictionary), lm=str(model), **_SEARCH)


def _language_model(names: list[str]) -> Iterator[str]:
    """The lines of a trigram model in the ARPA format."""
    text = ["<s>", *names, "</s>"]
    grams = [Counter(zip(*(text[offset:] for offset in range(order)), strict=False)) for order in (1, 2, 3)]
    elsewhere = log10(1 - _ON_SCRIPT)
    yield "\\data\\"
    yield from (f"ngram {order}={len(each) + len(DECOYS) * (order == 1)}" for order, each in enumerate(grams, 1))
    yield "\n\\1-grams:"
    yield from (f"{log10(_DECOY_SHARE / len(DECOYS)):.4f} {decoy} 0" for decoy in DECOYS)
    for (name,), count in grams[0].items():
        # In a short text each word would be so likely that any sound was heard as it.
        yield f"{log10((1 - _DECOY_SHARE) * count / max(len(text), 200)):.4f} {name} {elsewhere:.4f}"
    for order in (2, 3):
        yield f"\n\\{order}-grams:"
        for gram, count in grams[order - 1].items():
            chance = log10(_ON_SCRIPT * count / grams[order - 2][gram[:-1]])
            yield f"{chance:.4f} {' '.join(gram)}" + (f" {elsewhere:.4f}" if order == 2 else "")
    yield "\n\\end\\"
