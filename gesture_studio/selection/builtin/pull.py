"""Where to gesture: how much each word draws a gesture, whichever gesture that is."""

import math
from functools import cache, lru_cache

from gesture_studio.selection.builtin.english import FOLDER, Sentence, bases, read_table, word_class

COMMON = FOLDER / "common.txt"
COMMON_WORDS = 3000


@cache
def _counts() -> dict[str, int]:
    table = read_table("gestured.toml")
    guessed = {word: int(count) for count, words in table["guessed"].items() for word in words.split()}
    return guessed | {word: int(count) for word, count in map(str.split, table["filmed"].split(","))}


@cache
def _ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(COMMON.read_text("utf-8").split(), 5)}


@lru_cache(maxsize=50_000)
def pull(token: str) -> float:
    """From 0 to 1. It grows with the gestures that were counted on a word, and falls with how often it is spoken."""
    listed = [form for form in bases(token) if form in _counts()]
    count = max((_counts()[form] for form in listed), default=0)
    rank = min(_ranks().get(form, COMMON_WORDS) for form in (token, *listed))
    if not listed and (token in word_class("function") or not token.isalpha()):
        rank = min(rank, 50)
    return min(1.0, (math.log1p(count) + 0.4 * math.log(rank)) / 9)


def is_familiar(token: str) -> bool:
    """Whether a token is a form of a common English word."""
    return any(form in _ranks() or form in _counts() for form in bases(token))


def strongest(sentence: Sentence, tokens: tuple[int, ...]) -> int:
    return max(tokens, key=lambda token: pull(sentence.tokens[token]))
