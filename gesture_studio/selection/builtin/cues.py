"""Cue patterns, and finding them in a sentence. resources/selector/README.md gives their notation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from gesture_studio.domain.repertoire import Location
from gesture_studio.selection.builtin.english import FOLDER, Sentence, read_table, word_class

NOTHING = "nothing"
"""The sense of a phrase that only looks like a cue, such as "my back"."""
STRENGTHS = {"sure": 0.95, "likely": 0.72, "maybe": 0.42, "faint": 0.2}
"""How often a cue has its sense, before the context is read."""
_GAPS = {"...": 3, "....": 9}


class Sense(NamedTuple):
    """What a group of cues says. Its name is a shipped intent's id, or the id of the intent whose own cue it is."""

    name: str
    means: str
    begin: Location | None = None
    end: Location | None = None


class Cue(NamedTuple):
    slots: tuple[str, ...]
    sense: Sense
    strength: float
    given: bool = False
    """It comes from the project, so the lexicon's doubts about its words do not apply."""


class Match(NamedTuple):
    cue: Cue
    tokens: tuple[int, ...]


@cache
def _options(slot: str) -> frozenset[str]:
    choices = slot.strip("!?<>").split("|")
    return frozenset().union(*(word_class(each[1:]) if each[0] == "@" else (each,) for each in choices))


class Cues:
    """Cues, indexed by the words that can start them, each with the words that can close it."""

    def __init__(self, cues: Iterable[Cue]) -> None:
        self._by_word: defaultdict[str, list[tuple[Cue, int, frozenset[str]]]] = defaultdict(list)
        self.senses: set[str] = set()
        for cue in cues:
            self.senses.add(cue.sense.name)
            start = 0
            while cue.slots[start][0] in "<^":
                start += 1
            needed = [slot for slot in cue.slots[start:] if slot[0] not in ".$!>" and slot[-1] != "?"]
            entry = cue, start, _options(needed[-1])
            for word in _options(cue.slots[start]):
                self._by_word[word].append(entry)

    def find(self, sentence: Sentence) -> Iterator[Match]:
        present = frozenset().union(*sentence.bases)
        starting = self._by_word.keys() & present
        for index, forms in enumerate(sentence.bases):
            if starting.isdisjoint(forms):
                continue
            for form in sorted(forms & starting):
                for cue, start, closing in self._by_word[form]:
                    if closing.isdisjoint(present) or (start and not _follows(sentence, index, cue.slots[0])):
                        continue
                    if (rest := _rest(sentence, index + 1, cue.slots, start + 1)) is not None:
                        yield Match(cue, (index, *rest))


def _follows(sentence: Sentence, index: int, slot: str) -> bool:
    if slot == "^":
        return sentence.opens(index) or sentence.has(index - 1, "coordinator")
    found = not sentence.opens(index) and not sentence.bases[index - 1].isdisjoint(_options(slot))
    return found != slot.startswith("<!")


def _rest(
    sentence: Sentence, index: int, slots: tuple[str, ...], at: int, across: bool = False
) -> tuple[int, ...] | None:
    """The tokens from `index` on that fill the slots from `at` on, or None. Only a long gap goes `across` a pause."""
    if at == len(slots):
        return ()
    slot = slots[at]
    going = index < len(sentence.tokens) and (across or not sentence.pause[index - 1])
    if slot in _GAPS:
        for skipped in range(index, min(index + _GAPS[slot] + 1, len(sentence.tokens))):
            if slot == "..." and (sentence.pause[skipped - 1] or sentence.has(skipped, "linker")):
                break
            if (rest := _rest(sentence, skipped, slots, at + 1, across=True)) is not None:
                return rest
        return None
    if slot == "$":
        return () if not going or sentence.has(index, "linker") else None
    found = going and not sentence.bases[index].isdisjoint(_options(slot))
    if slot[0] in "!>":
        return () if found == (slot[0] == ">") else None
    if found and (rest := _rest(sentence, index + 1, slots, at + 1)) is not None:
        return (index, *rest)
    return _rest(sentence, index, slots, at + 1, across) if slot[-1] == "?" else None


def literal_cue(phrase: Sentence, sense: Sense, strength: float) -> Cue:
    """A phrase as a user typed it, in any inflection. Its punctuation is no notation."""
    slots = tuple("|".join(sorted(form for form in forms if form[0] not in "=#")) for forms in phrase.bases)
    return Cue(slots, sense, strength, given=True)


def shipped_cues() -> Iterator[Cue]:
    for path in sorted((FOLDER / "cues").glob("*.toml")):
        for name, groups in read_table(f"cues/{path.name}").items():
            for group in groups:
                sense = Sense(name, group["means"], group.get("begin"), group.get("end"))
                for grade, strength in STRENGTHS.items():
                    patterns = (tuple(each.split()) for each in group.get(grade, "").split(","))
                    yield from (Cue(slots, sense, strength) for slots in patterns if slots)


@cache
def lexicon() -> Cues:
    return Cues(shipped_cues())


def winners(matches: Iterable[Match]) -> list[Match]:
    """The matches that stand, in spoken order. They may still share words.

    A cue gives way to a longer one that holds all of it, so "back and forth" is no "back", and to a look-alike
    or a longer idiom that it touches, so "went up and down" is no "went up".
    """
    by_token: defaultdict[int, list[Match]] = defaultdict(list)
    standing = []
    for match in sorted(matches, key=_precedence):
        if not any(_swallows(rival, match) for rival in by_token[match.tokens[0]]):
            standing.append(match)
            for token in match.tokens:
                by_token[token].append(match)
    kept = (
        match
        for match in standing
        if not any(_spoils(rival, match) for token in match.tokens for rival in by_token[token])
    )
    return sorted(kept, key=lambda each: each.tokens)


def _spoils(rival: Match, match: Match) -> bool:
    """Whether a look-alike, or a longer idiom, has a better claim to a word that the two share."""
    if match.cue.given or match.cue.sense.name == NOTHING:
        return False
    if rival.cue.sense.name == NOTHING:
        return match.cue.strength < STRENGTHS["sure"] or len(set(match.tokens) - set(rival.tokens)) < 2
    unbroken = rival.tokens[-1] - rival.tokens[0] + 1 == len(rival.tokens)
    return unbroken and rival.cue.strength == STRENGTHS["sure"] and len(rival.tokens) > max(2, len(match.tokens))


def _precedence(match: Match) -> tuple[int, bool, bool, float]:
    return -len(match.tokens), not match.cue.given, match.cue.sense.name != NOTHING, -match.cue.strength


def _swallows(longer: Match, shorter: Match) -> bool:
    if not set(longer.tokens).issuperset(shorter.tokens):
        return False
    if longer.cue.given or shorter.cue.given:
        return longer.cue.given or (longer.cue.sense.name == NOTHING and shorter.cue.strength < STRENGTHS["sure"])
    return longer.cue.strength >= shorter.cue.strength - 0.25
