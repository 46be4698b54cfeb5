"""The characters that a project can be exported for."""

from gesture_studio.domain.character import Character
from gesture_studio.domain.project import Project


def current_character(project: Project) -> Character:
    """The character that the review is scheduled for."""
    return project.find(Character, project.info.character_id) or Character(id="paper", name="Paper", plays_by_name=True)
