"""How far experts agree, before any resolution."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from gesture_studio.domain.edits.evaluation import expert_key
from gesture_studio.study.verdicts import Verdict

Tags = Mapping[str, str]
"""One item's tags, by expert."""

_NO_OVERLAP = "No item has been judged by two experts."
_NO_VARIATION = "Every tag is the same, so agreement by chance is certain too."


class Coefficient(NamedTuple):
    value: float | None
    why_not: str = ""

    def __str__(self) -> str:
        return "undefined" if self.value is None else f"{self.value:.2f}"


class Pair(NamedTuple):
    experts: tuple[str, str]
    items: int
    observed: float
    kappa: Coefficient


@dataclass(frozen=True)
class Agreement:
    experts: list[str]
    judged_by_two_or_more: int
    not_blind: int
    observed: Coefficient
    cohen_kappa: Coefficient
    krippendorff_alpha: Coefficient
    pairs: list[Pair]

    @property
    def coefficients(self) -> dict[str, Coefficient]:
        return {
            "Observed agreement": self.observed,
            "Cohen's kappa": self.cohen_kappa,
            "Krippendorff's alpha": self.krippendorff_alpha,
        }


def agreement(verdicts: Iterable[Verdict]) -> Agreement:
    items = list({verdict.judged_by: verdict for verdict in verdicts}.values())
    judgements = {each.id: each for verdict in items for each in verdict.judgements}
    names = {expert_key(name): name for name in sorted({each.expert for each in judgements.values()}, reverse=True)}
    shared = [tags for verdict in items if len(tags := verdict.tags) > 1]
    paired = defaultdict(list)
    for tags in shared:
        for first, second in combinations(tags, 2):
            paired[first, second].append((tags[first], tags[second]))
    pairs = [
        Pair((names[first], names[second]), len(both), fmean(a == b for a, b in both), cohen_kappa(both))
        for (first, second), both in sorted(paired.items())
    ]
    if len(pairs) > 1:
        kappa = Coefficient(None, "It is defined for two experts, and there are more. Each pair has its own.")
    else:
        kappa = pairs[0].kappa if pairs else Coefficient(None, _NO_OVERLAP)
    return Agreement(
        experts=sorted(names.values()),
        judged_by_two_or_more=len(shared),
        not_blind=sum(not each.blind for each in judgements.values()),
        observed=observed_agreement(shared),
        cohen_kappa=kappa,
        krippendorff_alpha=krippendorff_alpha(shared),
        pairs=pairs,
    )


def observed_agreement(items: Sequence[Tags]) -> Coefficient:
    """The share of an item's pairs of experts who agree, averaged over the items."""
    shares = [fmean(a == b for a, b in combinations(tags.values(), 2)) for tags in items if len(tags) > 1]
    return Coefficient(fmean(shares)) if shares else Coefficient(None, _NO_OVERLAP)


def cohen_kappa(pairs: Sequence[tuple[str, str]]) -> Coefficient:
    """Of two experts' tags for the same items."""
    firsts, seconds, count = Counter(a for a, _ in pairs), Counter(b for _, b in pairs), len(pairs)
    by_chance = sum(firsts[tag] * seconds[tag] for tag in firsts)
    if by_chance == count**2:
        return Coefficient(None, _NO_VARIATION)
    return Coefficient((count * sum(a == b for a, b in pairs) - by_chance) / (count**2 - by_chance))


def krippendorff_alpha(items: Sequence[Tags]) -> Coefficient:
    """For nominal tags, by any number of experts, who need not all have judged every item."""
    counts = [Counter(tags.values()) for tags in items if len(tags) > 1]
    pooled = Counter(tag for count in counts for tag in count.elements())
    if len(pooled) < 2:
        return Coefficient(None, _NO_VARIATION if pooled else _NO_OVERLAP)
    return Coefficient(float(1 - sum(map(_disagreement, counts)) / _disagreement(pooled)))


def _disagreement(tags: Counter[str]) -> Fraction:
    """How many of the tags are expected to differ from one of the others, drawn at random."""
    return Fraction(tags.total() ** 2 - sum(count**2 for count in tags.values()), tags.total() - 1)
