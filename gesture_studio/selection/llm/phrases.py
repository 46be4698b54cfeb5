"""Finding the words that a model quoted. Where it is not clear which it meant, none are found."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_SLIGHT = frozenset(
    ("a", "an", "the", "my", "our", "your", "his", "her", "its", "their", "it", "this", "that", "and", "just", "very")
)
"""Words that a model adds, drops or swaps without meaning another phrase."""
_NEGATIONS = frozenset(("no", "not", "never"))
_TOKEN = re.compile(r"[\u2e80-\u9fff\u0e00-\u0e7f]|[^\W_\u2e80-\u9fff\u0e00-\u0e7f]+")
"""In scripts that are written without spaces, each character is a token."""


class Place(NamedTuple):
    """A run of words. `last` is inclusive."""

    first: int
    last: int


class Quotes:
    """An utterance's words, ready to be searched."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        pairs = [(token, index) for index, word in enumerate(words) for token in _tokens(word)]
        self._tokens = [token for token, _ in pairs]
        self._word_of = [index for _, index in pairs]

    def places(self, quote: str) -> list[Place]:
        """Everywhere that a quotation stands or, if it stands nowhere, everywhere that it nearly does."""
        wanted = _tokens(quote)
        runs = (self._exact("".join(wanted)) or self._near(wanted)) if wanted else []
        return sorted({Place(self._word_of[first], self._word_of[last]) for first, last in runs})

    def locate(self, quotes: Sequence[str]) -> list[Place | str]:
        """The place of each quotation in a list that is in spoken order, or else why it has none.

        A phrase that occurs several times is placed if it was quoted for each of them, or if the quotations before
        and after it leave only one.
        """
        options = [self.places(quote) for quote in quotes]
        times = Counter(tuple(places) for places in options)
        seen: Counter[tuple[Place, ...]] = Counter()
        for index, repeats in enumerate(map(tuple, options)):
            if len(repeats) > 1 and times[repeats] == len(repeats):
                options[index] = [repeats[seen[repeats]]]
                seen[repeats] += 1
        sure = {index: places[0] for index, places in enumerate(options) if len(places) == 1}
        in_order = list(sure.values()) == sorted(sure.values())
        found: list[Place | str] = []
        for index, places in enumerate(options):
            if len(places) > 1 and in_order:
                low = max((place.last for other, place in sure.items() if other < index), default=-1)
                high = min((place.first for other, place in sure.items() if other > index), default=len(self._words))
                places = [place for place in places if low < place.first < high] or places
            reason = "occurs more than once" if places else "is not in the utterance"
            found.append(places[0] if len(places) == 1 else reason)
        return found

    def _exact(self, wanted: str) -> list[tuple[int, int]]:
        """Letters are compared across the breaks between tokens, so "healthcare" finds "health care"."""
        runs = []
        for first in range(len(self._tokens)):
            last, matched = first, 0
            while last < len(self._tokens) and wanted.startswith(self._tokens[last], matched):
                matched += len(self._tokens[last])
                if matched == len(wanted):
                    runs.append((first, last))
                    break
                last += 1
        return runs

    def _near(self, wanted: list[str]) -> list[tuple[int, int]]:
        """Every word of weight must be there, in order, give or take its ending. One may have been left out."""
        weighty = [_stem(token) for token in wanted if token not in _SLIGHT]
        if not weighty or (len(weighty) == 1 and len(wanted) > 2):
            return []
        own = [(index, _stem(token)) for index, token in enumerate(self._tokens) if token not in _SLIGHT]
        stems = [stem for _, stem in own]
        size, whole, gapped = len(weighty), list[tuple[int, int]](), list[tuple[int, int]]()
        for start in (index for index, stem in enumerate(stems) if stem == weighty[0]):
            window = stems[start : start + size + 1]
            if window[:size] == weighty:
                whole.append((own[start][0], own[start + size - 1][0]))
            elif any(
                window[:gap] + window[gap + 1 :] == weighty and window[gap] not in _NEGATIONS
                for gap in range(1, len(window) - 1)
            ):
                gapped.append((own[start][0], own[start + size][0]))
        return [self._widened(first, last, wanted) for first, last in whole or gapped]

    def _widened(self, first: int, last: int, wanted: list[str]) -> tuple[int, int]:
        """Take in a slight word at either end where the quotation has one too."""
        if wanted[0] in _SLIGHT and first > 0 and self._tokens[first - 1] in _SLIGHT:
            first -= 1
        if wanted[-1] in _SLIGHT and self._tokens[last + 1 : last + 2] == wanted[-1:]:
            last += 1
        return first, last


def _tokens(text: str) -> list[str]:
    letters = (each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return _TOKEN.findall(re.sub("['’‘ʼ`]", "", "".join(letters)))


def _stem(token: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$", "", token)
