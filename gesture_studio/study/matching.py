"""Pairing what a run proposed with what the speaker did."""

from collections.abc import Mapping, Sequence

from gesture_studio.domain.run import Proposal
from gesture_studio.domain.study import Correction
from gesture_studio.study.scope import Observed, Scope


def counted(scope: Scope, utterance_id: str) -> list[Observed]:
    """The speaker's gestures that take part in matching."""
    return [each for each in scope.observed[utterance_id] if each.type is None or each.type in scope.matching.types]


def match(
    scope: Scope, utterance_id: str, proposals: Sequence[Proposal], corrections: Mapping[str, Correction]
) -> dict[str, Observed]:
    """One run's matches in one utterance, by proposal id: one to one, an expert's first, and then the closest."""
    gestures, places, within = counted(scope, utterance_id), scope.places(utterance_id), scope.matching.within
    candidates = []
    for proposal in proposals:
        correction = corrections.get(proposal.id)
        if correction and correction.observed_id is None:
            continue
        phrase = sorted(places[each] for each in proposal.word_ids if each in places)
        stroke = places.get(proposal.stroke_id, phrase[0] if phrase else 0)
        for gesture in gestures:
            corrected = correction is not None and correction.observed_id == gesture.id
            distance = max(phrase[0] - gesture.word, gesture.word - phrase[-1], 0) if phrase else float("inf")
            if corrected or distance <= within:
                order = (not corrected, distance, abs(stroke - gesture.word), stroke, gesture.word)
                candidates.append((order, proposal.id, gesture))
    matches: dict[str, Observed] = {}
    taken = set()
    for _, proposal_id, gesture in sorted(candidates, key=lambda each: each[:2]):
        if proposal_id not in matches and gesture.id not in taken:
            matches[proposal_id] = gesture
            taken.add(gesture.id)
    return matches
