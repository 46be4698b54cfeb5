"""Giving an utterance its ideational units. Its gestures take their places from them."""

from collections.abc import Sequence

from gesture_studio.domain.change import Change
from gesture_studio.domain.gesture import Gesture, Unit
from gesture_studio.domain.project import Project
from gesture_studio.domain.transcript import Utterance
from gesture_studio.domain.units import member_for


def set_units(project: Project, utterance_id: str, units: Sequence[Unit], *, by_hand: bool = True) -> Change:
    """Replace an utterance's units. An analysis leaves alone the units and the places that a person has set."""
    utterance = project.get(Utterance, utterance_id)
    old = project.where(Unit, utterance_id=utterance_id)
    if not by_hand and any(unit.by_hand for unit in old):
        return Change("Edit units")
    new = [unit for each in units if (unit := _within(utterance, each, by_hand)).members]
    gestures = [
        _in_units(_released(gesture, old), new, overrule=by_hand)
        for gesture in project.where(Gesture, utterance_id=utterance_id)
        if gesture.status
    ]
    return Change.of("Edit units", project, [*new, *gestures], remove=old)


def joined(project: Project, gesture: Gesture) -> Gesture:
    """A gesture that is new or has moved, in the unit that it now stands on, if any."""
    units = project.where(Unit, utterance_id=gesture.utterance_id) if gesture.status and gesture.utterance_id else []
    before = project.find(Gesture, gesture.id)
    if before and gesture.unit_id:
        if member_for(units, before) == member_for(units, gesture):
            return gesture
        released = _released(before, units)
        gesture = gesture.edited(unit_id=None, begin=released.begin, end=released.end)
    return _in_units(gesture, units, overrule=False)


def _within(utterance: Utterance, unit: Unit, by_hand: bool) -> Unit:
    """The text may have been edited since the unit was found."""
    phrases = sorted(((utterance.indices(each.word_ids), each) for each in unit.members), key=lambda pair: pair[0])
    members = [each.edited(word_ids=utterance.phrase(at[0], at[-1])) for at, each in phrases if at]
    return unit.edited(members=members, by_hand=by_hand)


def _proposed_places(gesture: Gesture) -> dict[str, object]:
    proposal = gesture.proposal if gesture.as_proposed else None
    return {"begin": proposal and proposal.begin, "end": proposal and proposal.end}


def _released(gesture: Gesture, units: Sequence[Unit]) -> Gesture:
    """A gesture outside its unit, without the places that the unit gave it."""
    if gesture.unit_id is None:
        return gesture
    found = member_for([unit for unit in units if unit.id == gesture.unit_id], gesture)
    given = {
        name: place
        for name, place in _proposed_places(gesture).items()
        if found and getattr(found[1], name) == getattr(gesture, name)
    }
    return gesture.edited(unit_id=None, **given)


def _in_units(gesture: Gesture, units: Sequence[Unit], overrule: bool) -> Gesture:
    if (found := member_for(units, gesture)) is None:
        return gesture
    unit, member = found
    places = {
        name: getattr(member, name)
        for name, proposed in _proposed_places(gesture).items()
        if getattr(member, name) and (overrule or getattr(gesture, name) in (None, proposed))
    }
    return gesture.edited(unit_id=unit.id, **places)
