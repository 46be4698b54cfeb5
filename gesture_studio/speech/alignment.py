"""Forced alignment: the times of words that are known to be in a short piece of sound. It holds the GIL."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gesture_studio.domain.transcript import Span
from gesture_studio.speech.decoder import decode, new_decoder
from gesture_studio.speech.pronunciation import pronunciations

_BEAMS = (1e-100, 1e-300)
"""The narrow one is quicker, and now and then loses its way."""


def force(words: Sequence[str], samples: NDArray[np.int16]) -> list[Span] | None:
    """None if the words cannot be squeezed in. Any others get times, even the wrong words."""
    for beam in _BEAMS:
        decoder = new_decoder(beam=beam, wbeam=beam, pbeam=beam)
        transitions = []
        for index, word in enumerate(words):
            for way, phones in enumerate(pronunciations(word)):
                decoder.add_word(f"{index}-{way}", " ".join(phones), update=False)
                transitions.append((index, index + 1, 1.0, f"{index}-{way}"))
        decoder.add_fsg("line", decoder.create_fsg("line", 0, len(words), transitions))
        decoder.activate_search("line")
        if len(found := decode(decoder, samples)) == len(words):
            return [Span(each.start, each.end) for each in found]
    return None
