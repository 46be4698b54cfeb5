"""Telling English from text that the selector cannot read."""

import pycld2

from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.pull import is_familiar


def is_english(sentence: Sentence) -> bool:
    """Text is taken for English unless its script, or the language detector and its words alike, say otherwise."""
    tokens = [token for token in sentence.tokens if any(map(str.isalpha, token))]
    letters = [letter for token in tokens for letter in token if letter.isalpha()]
    if 2 * sum(map(str.isascii, letters)) < len(letters):
        return False
    familiar = sum(map(is_familiar, tokens))
    if 3 * familiar >= 2 * len(tokens):
        return True
    # A few words are too little for the detector to guess from, unless none of them is familiar and one is accented.
    guess = not familiar and not all(map(str.isascii, letters))
    return pycld2.detect(" ".join(tokens), isPlainText=True, bestEffort=guess)[2][0][1] in ("en", "un")
