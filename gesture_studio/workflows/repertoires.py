"""The repertoires that come with the program."""

import json

from gesture_studio.domain.repertoire import Intent, Speaker
from gesture_studio.files import shipped


def shipped_repertoire(name: str = "general") -> tuple[Speaker, list[Intent]]:
    """A new speaker with one of the shipped repertoires: general, presenter, clinician or politician."""
    found = json.loads((shipped("resources") / "repertoires" / f"{name}.json").read_bytes())
    intents = [Intent(**each) for each in found["intents"]]
    return Speaker(**found["speaker"], intent_ids=tuple(intent.id for intent in intents)), intents
