"""What counts as a word."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_OPENING = frozenset("([{“‘«¿¡$£€#")


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def split_words(text: str) -> list[str]:
    """Cut text at white space. Loose punctuation joins the word beside it, with the space that stood between."""
    words: list[str] = []
    waiting: list[str] = []
    for token in text.split():
        if is_word(token):
            words.append(" ".join([*waiting, token]))
            waiting = []
        elif waiting or not words or token[0] in _OPENING:
            waiting.append(token)
        else:
            words[-1] += " " + token
    if waiting and words:
        words[-1] = " ".join([words[-1], *waiting])
    return words


@lru_cache(maxsize=16_384)
def bare(word: str) -> str:
    """A word without case or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word).casefold()))


def counted(count: int, noun: str) -> str:
    """Such as "1 gesture" or "1,200 gestures"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 5) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if len(every) > most else "")
