"""Settling the conflicts that a merge left."""

from collections.abc import Mapping

from gesture_studio.domain.change import Change, Step
from gesture_studio.domain.conflict import Conflict
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.kinds import KINDS
from gesture_studio.domain.mending import Key, key_of, mend
from gesture_studio.domain.project import Project
from gesture_studio.domain.record import Record


def parsed(kind: str, data: str | None) -> Record | None:
    return None if data is None else KINDS[kind].model_validate_json(data)


def sides(project: Project, conflict: Conflict) -> list[Record | None]:
    """What there is to choose from: the record as it stands, and then its rivals. None is a deletion."""
    standing = project.find(KINDS[conflict.record_kind], conflict.record_id)
    return [standing, *(parsed(conflict.record_kind, rival) for rival in conflict.rivals)]


def settle(project: Project, choices: Mapping[str, int]) -> Change:
    """Keep one side of each conflict, given as an index into its `sides`. It reads the whole project."""
    current = {key_of(each): each for kind in KINDS.values() if kind is not Conflict for each in project.where(kind)}
    records = dict(current)
    for conflict in project.where(Conflict):
        key = conflict.record_kind, conflict.record_id
        if conflict.mending and parsed(conflict.record_kind, conflict.mending[1]) == current.get(key):
            _place(records, key, parsed(conflict.record_kind, conflict.mending[0]))
    steps, settled = [], set()
    for conflict_id, choice in choices.items():
        conflict = project.get(Conflict, conflict_id)
        if not conflict.open:
            raise UserError(f"Conflict {conflict_id} has been settled already.")
        if not 0 <= choice <= len(conflict.rivals):
            raise UserError(f"Conflict {conflict_id} has the sides 1 to {len(conflict.rivals) + 1}.")
        settled.add(key := (conflict.record_kind, conflict.record_id))
        if choice:
            _place(records, key, sides(project, conflict)[choice])
        overruled = " ".join(version.revisions for version in conflict.versions)
        steps.append(
            Step(conflict, Conflict(id=conflict.id, record_kind=key[0], record_id=key[1], overruled=overruled))
        )
    if missing := mend(records, lambda key: None):
        noun = min(missing)[0].lower()
        raise UserError(f"That side cannot be kept: it would leave other work without the {noun} that it depends on.")
    # A choice is a new revision even when nothing changes, so that another copy's choice cannot override it unseen.
    changed = settled | {key for key in current.keys() | records.keys() if current.get(key) != records.get(key)}
    steps += [Step(current.get(key), records.get(key)) for key in sorted(changed) if key in current or key in records]
    return Change("Settle conflict", tuple(steps))


def _place(records: dict[Key, Record], key: Key, record: Record | None) -> None:
    if record is None:
        records.pop(key, None)
    else:
        records[key] = record
