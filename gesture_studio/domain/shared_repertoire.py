"""A repertoire outside any project, as a file carries it."""

from typing import NamedTuple

from gesture_studio.domain.character import Character
from gesture_studio.domain.repertoire import Intent, Speaker


class SharedRepertoire(NamedTuple):
    speaker: Speaker
    intents: list[Intent]
    characters: list[Character]
    """Each with its mappings for these intents alone."""
