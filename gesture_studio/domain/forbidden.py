"""Phrases on which a speaker or an intent must never gesture."""

from collections.abc import Iterable, Sequence

from gesture_studio.domain.words import bare


def forbidden(words: Sequence[str], phrases: Iterable[str]) -> set[int]:
    """The indices of the words that are part of any of the phrases.

    Whole words are compared, without case, punctuation or the breaks between them, so "follow up" also finds
    "Follow-up,".
    """
    targets = {target for phrase in phrases if (target := bare(phrase))}
    if not targets:
        return set()
    longest = max(map(len, targets))
    plain = [bare(word) for word in words]
    found: set[int] = set()
    for first in range(len(plain)):
        run = ""
        for last in range(first, len(plain)):
            run += plain[last]
            if len(run) > longest:
                break
            if run in targets:
                found.update(range(first, last + 1))
    return found
