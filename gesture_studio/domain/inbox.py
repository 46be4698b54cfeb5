"""Labels outside the repertoire, with near-duplicates grouped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA, Prefix

from gesture_studio.domain.gesture import Origin
from gesture_studio.domain.repertoire import Intent, Speaker, label_key

_FILLERS = frozenset(("a", "an", "the", "of", "to", "gesture", "gestures", "motion", "intent"))
_Words = tuple[str, ...]


@dataclass
class LabelGroup:
    """Ways of writing what is probably one intent."""

    labels: Counter[str] = field(default_factory=Counter)
    origins: set[Origin] = field(default_factory=set)
    like: Intent | None = None
    """An intent whose name or alias is one more such way."""

    @property
    def name(self) -> str:
        return self.labels.most_common(1)[0][0]


def inbox(speaker: Speaker, loose: Counter[tuple[str, Origin]], intents: Iterable[Intent]) -> list[LabelGroup]:
    """The groups that a speaker has not dismissed, the most used first."""
    dismissed = set(map(label_key, speaker.dismissed))
    shelves = defaultdict[_Words, list[tuple[_Words, LabelGroup]]](list)
    groups: list[LabelGroup] = []

    def group_of(label: str, like: Intent | None = None) -> LabelGroup:
        words = _words(label)
        # Only labels whose words start alike are compared, so thousands of them stay quick.
        shelf = shelves[tuple(word[:2] for word in words)]
        group = next((group for others, group in shelf if all(map(_alike, words, others))), None)
        if group is None:
            shelf.append((words, group := LabelGroup(like=like)))
            groups.append(group)
        return group

    by_key = {label_key(name): group_of(name, each) for each in intents for name in (*each.aliases, each.name)}
    for (label, origin), times in loose.most_common():
        if (key := label_key(label)) not in dismissed:
            group = by_key[key] = by_key.get(key) or group_of(label)
            group.labels[label] += times
            group.origins.add(origin)
    return sorted((group for group in groups if group.labels), key=lambda group: (-group.labels.total(), group.name))


def _words(label: str) -> _Words:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())
    return tuple(sorted(set(words) - _FILLERS or words or [label]))


def _alike(first: str, second: str) -> bool:
    """The same word but for its ending or one slip of the keys. Numbers tell labels apart, so they must agree."""
    if first == second or not (first + second).isalpha():
        return first == second
    shorter = min(len(first), len(second))
    stem = Prefix.similarity(first, second)
    return stem >= max(4, 0.76 * shorter) or (shorter >= 5 and OSA.distance(first, second) == 1)
