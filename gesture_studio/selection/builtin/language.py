"""Telling English from text that the selector cannot read."""

from functools import cache, lru_cache

from gesture_studio.selection.builtin.english import Sentence, bases, word_class
from gesture_studio.selection.builtin.pull import COMMON, english_words, gesture_counts

_DOUBT = 1.15
"""The evidence against English that any text is allowed, so that one odd word does not condemn it."""


def is_english(sentence: Sentence) -> bool:
    """Text is taken for English unless its script, or the balance of its words, says otherwise."""
    letters = list(filter(str.isalpha, "".join(sentence.tokens)))
    if 2 * sum(map(str.isascii, letters)) < len(letters):
        return False
    evidence = 0.0
    for token, word in zip(sentence.tokens, sentence.word_of, strict=True):
        # Names come from anywhere.
        named = word > 0 and sentence.words[word].istitle()
        evidence += max(_englishness(token), -0.25) if named else _englishness(token)
    return evidence > -_DOUBT


@lru_cache(maxsize=50_000)
def _englishness(token: str) -> float:
    """Above zero for a word that speaks for English, and below for one that speaks against it."""
    if token in word_class("foreign"):
        return -1.1
    if token in word_class("shared"):
        return -0.6
    if not token.replace("'", "").isalpha():
        return 0
    ranks = [english_words()[form][0] for form in bases(token) if form in english_words()]
    if ranks or not bases(token).isdisjoint(gesture_counts()):
        # Short words, such as "a" and "no", belong to many languages.
        return 0.3 if len(token) < 3 else 1 if min(ranks, default=0) < COMMON else 0.5
    return -1 if not token.isascii() else -0.2 if _runs(token) <= _english_runs() else -0.55


def _runs(word: str) -> set[str]:
    """Each three letters in a row, counting the word's edges."""
    return {f" {word} "[start : start + 3] for start in range(len(word))}


@cache
def _english_runs() -> frozenset[str]:
    text = " ".join(["", *(word for word in english_words() if word.isascii()), ""])
    return frozenset(text[start : start + 3] for start in range(len(text)))
