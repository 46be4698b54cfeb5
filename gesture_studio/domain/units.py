"""Ideational units: which gestures belong to one, and whether its referents keep their places."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from gesture_studio.domain.gesture import Gesture, Unit, UnitMember
from gesture_studio.domain.record import derived_id
from gesture_studio.domain.repertoire import Intent, Location, label_key
from gesture_studio.domain.run import Reply
from gesture_studio.domain.transcript import Utterance
from gesture_studio.domain.words import bare

_PLACES: dict[Location | None, str] = {
    "left": "on the left",
    "center": "at the center",
    "right": "on the right",
    "both": "on both sides",
}
_OPPOSING = ("contrast", "balance", "opposition")
_ONE_IMAGE = {"collection": "container"}
"""Gathering things and holding them make one image."""


class UnitsReply(Reply):
    """A reply on its way to the project, which stores its units as records of their own."""

    units: tuple[Unit, ...] = ()


def unit_flags(unit: Unit) -> list[str]:
    """What is out of place in a unit, in sentences."""
    placed = [each for each in unit.members if each.begin or each.end]
    flags = _jumps(placed)
    schema = label_key(unit.image_schema)
    if "contain" in schema:
        flags += _misses(placed)
    if any(word in schema for word in _OPPOSING):
        flags += _crowding(placed)
    return list(dict.fromkeys(flags))


def member_for(units: Iterable[Unit], gesture: Gesture) -> tuple[Unit, UnitMember] | None:
    """The phrase that a gesture stands on: one that holds its stroke, or else the one that it overlaps most."""

    def fit(pair: tuple[Unit, UnitMember]) -> tuple[bool, float]:
        own, phrase = set(gesture.word_ids), set(pair[1].word_ids)
        return gesture.stroke_id in phrase, len(own & phrase) / len(own | phrase)

    best = max(((unit, member) for unit in units for member in unit.members), key=fit, default=None)
    return best if best and fit(best)[1] else None


def units_among(utterance: Utterance, gestures: Sequence[Gesture], intents: Mapping[str, Intent]) -> list[Unit]:
    """With no model to ask, a unit is two or more gestures whose intents share an image schema."""
    groups: dict[str, dict[tuple[str, ...], UnitMember]] = {}
    for gesture in gestures:
        intent = intents.get(gesture.intent_id or "")
        if intent and intent.image_schema and gesture.word_ids:
            member = UnitMember(
                word_ids=gesture.word_ids, description=intent.name, begin=gesture.begin, end=gesture.end
            )
            groups.setdefault(_ONE_IMAGE.get(intent.image_schema, intent.image_schema), {})[gesture.word_ids] = member
    return [
        Unit(id=derived_id(schema, *group), utterance_id=utterance.id, image_schema=schema, members=(*group.values(),))
        for schema, group in groups.items()
        if len(group) > 1
    ]


def _ends(member: UnitMember) -> tuple[Location | None, Location | None]:
    return member.begin or member.end, member.end or member.begin


def _referent(member: UnitMember) -> str:
    return "".join(word for word in map(bare, member.referent.split()) if word not in ("a", "an", "the"))


def _jumps(members: Sequence[UnitMember]) -> list[str]:
    """A referent may be moved from its place, or to it, but not turn up somewhere else."""
    flags, left_at = [], dict[str, Location | None]()
    for member in filter(_referent, members):
        begin, end = _ends(member)
        if (known := left_at.get(_referent(member))) and known not in (begin, end):
            flags.append(f"“{member.referent}” changes place: first {_PLACES[known]}, then {_PLACES[begin]}.")
        left_at[_referent(member)] = end
    return flags


def _misses(members: Sequence[UnitMember]) -> list[str]:
    """Things move into the container or out of it. It is where a gesture stays, or else where the first one ends."""
    still = [each for each in members if len(set(_ends(each))) == 1] or members[:1]
    places = [_ends(each)[1] for each in still]
    # Hands on both sides hold what is at the center.
    reached = {*places, "center"} if "both" in places else set(places)
    return [
        f"{f'“{each.referent}”' if each.referent else 'A gesture'} ends {_PLACES[_ends(each)[1]]},"
        f" but the container is {_PLACES[places[0]]}."
        for each in members
        if reached.isdisjoint(_ends(each))
    ]


def _crowding(members: Sequence[UnitMember]) -> list[str]:
    """Opposed referents keep opposite sides, so all on one side is wrong."""
    named = [each for each in members if _referent(each)]
    sides = {_ends(each)[1] for each in named}
    return [
        f"“{one.referent}” and “{other.referent}” are opposed, but both are {_PLACES[_ends(one)[1]]}."
        for one, other in combinations(named, 2)
        if _referent(one) != _referent(other) and sides in ({"left"}, {"right"})
    ][:1]
