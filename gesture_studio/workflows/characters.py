"""The characters that a project can be exported for."""

from collections.abc import Sequence
from functools import cache

from gesture_studio.domain.character import Character, Dialect
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.project import Project
from gesture_studio.domain.repertoire import label_key
from gesture_studio.files import shipped


@cache
def shipped_characters() -> tuple[Character, ...]:
    """The first of each dialect is its default."""
    folder = shipped("resources") / "characters"
    names = ("paper", "stock", "bml", "greta")
    return tuple(Character.model_validate_json((folder / f"{name}.json").read_bytes()) for name in names)


def characters(project: Project) -> list[Character]:
    """The shipped ones, then the project's own. To edit a shipped one, store a record with its id."""
    return list({each.id: each for each in (*shipped_characters(), *project.where(Character))}.values())


def current_character(project: Project) -> Character:
    """The character that the review is scheduled for."""
    wanted = project.info.character_id
    known = characters(project)
    return next((each for each in known if each.id == wanted), known[0])


def preferred_characters(project: Project) -> list[Character]:
    """All of them, with the current one first."""
    current = current_character(project)
    return sorted(characters(project), key=lambda each: each.id != current.id)


def choose_character(known: Sequence[Character], name: str | None, dialect: Dialect | None) -> Character:
    """The character that a user means by a name or an id, or else the first that reads the dialect."""
    if name is None:
        return next(each for each in known if dialect in (None, each.dialect))
    matches = [each for each in known if name in (each.id, each.name)] or [
        each for each in known if label_key(name) in (each.id, label_key(each.name))
    ]
    if not matches:
        raise UserError(f"There is no character named “{name}”. There are: {', '.join(each.name for each in known)}.")
    if dialect not in (None, matches[0].dialect):
        fitting = ", ".join(each.name for each in known if each.dialect == dialect)
        raise UserError(
            f"The character {matches[0].name} reads the {matches[0].dialect} format. For {dialect}, choose: {fitting}."
        )
    return matches[0]
