"""The little English grammar that the selector needs: word classes, base forms and clause breaks."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from gesture_studio.files import shipped

FOLDER = shipped("resources") / "selector"

_PIECE = re.compile(r"[^\W_]+(?:['.,][^\W_]+)*")
_BREAK = re.compile(r"[,;:.!?…—–()]| -|--")
_CLITIC = re.compile(r"(.+?)(n't|'(?:s|re|ve|ll|d|m))")
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_CLITICS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "st", "prof"})
_DOUBLED_ALREADY = re.compile(r"[^aeiou]*[aeiou]+(ll|ss|ff|zz)|add")
_SHORT_STEM = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / name).read_text("utf-8"))


@cache
def _grammar() -> dict[str, Any]:
    return read_table("english.toml")


@cache
def word_class(name: str) -> frozenset[str]:
    """The words of a class in english.toml, where `@name` takes in another class."""
    entries = _grammar()["classes"][name].split()
    return frozenset().union(*(word_class(each[1:]) if each[0] == "@" else (each,) for each in entries))


@cache
def _irregular() -> dict[str, str]:
    rows = (row.split() for row in _grammar()["irregular"].split(","))
    return {form: row[0] for row in rows for form in row[1:]} | {word: word for word in word_class("uninflected")}


@lru_cache(maxsize=4096)
def bases(token: str) -> frozenset[str]:
    """The token, and every word that it may be an inflection of. Most of these are no words, and match nothing."""
    found = {token, f"={token}"}
    if token[0].isdigit():
        found.add("#year" if re.fullmatch(r"(1[5-9]|20)\d\ds?|\d0s", token) else "#number")
    elif token in _irregular():
        found.add(_irregular()[token])
    elif len(token) < 4:
        pass
    elif token.endswith(("ies", "ied")):
        found |= {token[:-3] + "y", token[:-1]}
    elif token.endswith("s") and not token.endswith(("ss", "us")):
        found.add(token[:-1])
        if token.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            found.add(token[:-2])
    elif token.endswith(("ed", "ing")):
        root = token.removesuffix("ed") if token.endswith("ed") else token.removesuffix("ing")
        if any(vowel in root for vowel in "aeiouy"):
            found.add(root + "e")
            if not _SHORT_STEM.fullmatch(root):
                found.add(root)
            if root[-2:] == root[-1] * 2 and not _DOUBLED_ALREADY.fullmatch(root):
                found.add(root[:-1])
    return frozenset(found)


@lru_cache(maxsize=50_000)
def stem(token: str) -> str:
    """One key for all the forms of a word."""
    return min((form for form in bases(token) if form[0] not in "=#"), key=lambda form: (len(form), form)).rstrip("e")


@lru_cache(maxsize=4096)
def _pieces(word: str) -> tuple[tuple[str, ...], bool]:
    """A word's tokens, with hyphens and contractions opened, and whether a pause follows it."""
    text = unicodedata.normalize("NFKC", word).casefold().replace("’", "'")
    tokens: list[str] = []
    end = 0
    for found in _PIECE.finditer(text):
        piece, end = found[0], found.end()
        if piece == "cannot":
            tokens += ["can", "not"]
        elif contracted := _CLITIC.fullmatch(piece):
            host, clitic = contracted.groups()
            if clitic == "'s":
                tokens += [host, "us" if host == "let" else "is" if host in word_class("contracting") else "'s"]
            else:
                tokens += [_BEFORE_NOT.get(host, host) if clitic == "n't" else host, _CLITICS[clitic]]
        else:
            tokens.append(piece)
    tokens = tokens or [text or " "]
    return tuple(tokens), bool(_BREAK.search(text, end)) and tokens[-1] not in _TITLES


class Sentence:
    """Words as tokens: "Don't back-pedal," is "do not back pedal", and a pause."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.tokens: list[str] = []
        self.word_of: list[int] = []
        """The index of each token's word."""
        self.pause: list[bool] = []
        """Whether punctuation, or the end, follows each token."""
        for index, word in enumerate(words):
            tokens, pause = _pieces(word)
            self.tokens += tokens
            self.word_of += [index] * len(tokens)
            self.pause += [False] * (len(tokens) - 1) + [pause or index == len(words) - 1]
        self.bases = [bases(token) for token in self.tokens]

    def __len__(self) -> int:
        return len(self.tokens)

    def has(self, index: int, name: str) -> bool:
        """Whether there is a token at this index that belongs, as it stands, to a word class."""
        return 0 <= index < len(self.tokens) and self.tokens[index] in word_class(name)

    def inflects(self, index: int, name: str) -> bool:
        """Whether there is a token at this index that is any form of a word in a class."""
        return 0 <= index < len(self.tokens) and not self.bases[index].isdisjoint(word_class(name))

    def opens(self, index: int) -> bool:
        return index == 0 or self.pause[index - 1]

    def is_name(self, index: int) -> bool:
        """Whether a token has a capital that neither the start of a sentence nor a headline explains."""
        word = self.word_of[index]
        neighbour = word + 1 if self.opens(index) and not self.pause[index] else word
        titled = all(each.istitle() and len(each) > 4 for each in self.words[word : neighbour + 1])
        return titled and neighbour > 0 and any(map(str.islower, self.words[max(0, word - 3) : word + 4]))

    def tokens_of(self, first: int, last: int) -> list[int]:
        return [index for index, word in enumerate(self.word_of) if first <= word <= last]
