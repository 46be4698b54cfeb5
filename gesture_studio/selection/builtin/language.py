"""Telling English from text that the selector cannot read."""

from gesture_studio.selection.builtin.english import Sentence


def is_english(sentence: Sentence) -> bool:
    letters = [letter for token in sentence.tokens for letter in token if letter.isalpha()]
    return 2 * sum(map(str.isascii, letters)) >= len(letters)
