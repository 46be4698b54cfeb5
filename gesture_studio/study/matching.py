"""Pairing what a run proposed with what the speaker did."""

from collections.abc import Mapping, Sequence

from gesture_studio.domain.run import Proposal
from gesture_studio.domain.study import Correction, Matching
from gesture_studio.domain.transcript import Utterance
from gesture_studio.study.scope import Observed


def counted(observed: Sequence[Observed], matching: Matching) -> list[Observed]:
    """The speaker's gestures that take part in matching."""
    return [each for each in observed if each.type is None or each.type in matching.types]


def match(
    utterance: Utterance,
    proposals: Sequence[Proposal],
    observed: Sequence[Observed],
    matching: Matching,
    corrections: Mapping[str, Correction],
) -> dict[str, Observed]:
    """One run's matches in one utterance, by proposal id: one to one, an expert's first, and then the closest."""
    gestures = counted(observed, matching)
    candidates = []
    for proposal in proposals:
        correction = corrections.get(proposal.id)
        if correction and correction.observed_id is None:
            continue
        phrase = utterance.indices(proposal.word_ids)
        stroke = next(iter(utterance.indices([proposal.stroke_id]) or phrase), 0)
        for gesture in gestures:
            corrected = correction is not None and correction.observed_id == gesture.id
            distance = max(phrase[0] - gesture.word, gesture.word - phrase[-1], 0) if phrase else float("inf")
            if corrected or distance <= matching.within:
                order = (not corrected, distance, abs(stroke - gesture.word), stroke, gesture.word)
                candidates.append((order, proposal.id, gesture))
    matches: dict[str, Observed] = {}
    taken = set()
    for _, proposal_id, gesture in sorted(candidates, key=lambda each: each[:2]):
        if proposal_id not in matches and gesture.id not in taken:
            matches[proposal_id] = gesture
            taken.add(gesture.id)
    return matches
