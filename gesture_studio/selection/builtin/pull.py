"""Where to gesture: how much each word draws a gesture, whichever gesture that is."""

import math
from functools import cache, lru_cache, partial

from gesture_studio.selection.builtin.english import FOLDER, Sentence, bases, read_table, word_class

WORDS = FOLDER / "words.txt"
"""English words, commonest first, each with the log count of gestures that its meaning suggests."""
COMMON = 3000
"""Beyond this rank, a word is simply rare."""


@cache
def gesture_counts() -> dict[str, int]:
    table = read_table("gestured.toml")
    guessed = {word: int(count) for count, words in table["guessed"].items() for word in words.split()}
    return guessed | {word: int(count) for word, count in map(str.split, table["filmed"].split(","))}


@cache
def english_words() -> dict[str, tuple[int, str]]:
    """Each word's rank and log count."""
    fields = WORDS.read_text("utf-8").split()
    return dict(zip(fields[::2], enumerate(fields[1::2], 5), strict=True))


@lru_cache(maxsize=4096)
def _word_pull(token: str) -> float:
    counts, words = gesture_counts(), english_words()
    listed = [form for form in bases(token) if form in counts]
    rank = min([COMMON, *(words[form][0] for form in (token, *listed) if form in words)])
    if listed:
        drawn = math.log1p(max(counts[form] for form in listed))
    elif token in word_class("function") or not token.isalpha():
        drawn, rank = 0.0, min(rank, 50)
    else:
        drawn = max((float(words[form][1]) for form in bases(token) if form in words), default=0.0)
    return (drawn + 0.4 * math.log(rank)) / 9.5


def pull(sentence: Sentence, index: int) -> float:
    """From 0 to 1. It grows with the gestures counted on a word, and falls with how often the word is spoken."""
    return _pull_after(sentence.tokens[index - 1] if index else "", sentence.tokens[index])


@lru_cache(maxsize=4096)
def _pull_after(before: str, token: str) -> float:
    stressed = before in word_class("intensifier") and token not in word_class("function")
    return min(1.0, _word_pull(token) + 0.08 * stressed)


def strongest(sentence: Sentence, tokens: tuple[int, ...]) -> int:
    return max(tokens, key=partial(pull, sentence))
