"""The JSON schema of each answer. None names an intent, so a model can coin its own and approaches 0 and 2 see none."""

from typing import Any, get_args

from gesture_studio.domain.repertoire import GestureType, Location

Schema = dict[str, Any]


def _object(**fields: Schema) -> Schema:
    """Strict mode wants every field required and no others allowed."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _list(item: Schema, most: int) -> Schema:
    """The bound keeps a small model from repeating itself until it is cut off."""
    return {"type": "array", "items": item, "maxItems": most}


_TEXT = {"type": "string"}
_TYPE = {"type": "string", "enum": list(get_args(GestureType))}
_PLACE = {"type": "string", "enum": list(get_args(Location))}
_MEMBER = _object(phrase=_TEXT, referent=_TEXT, gesture=_TEXT, begin=_PLACE, end=_PLACE)
_INTENT = _object(
    name=_TEXT, type=_TYPE, image_schema=_TEXT, meaning=_TEXT, form=_TEXT, cues=_list(_TEXT, 4), motion=_TEXT
)

SCHEMAS: dict[str, Schema] = {
    "fast": _object(gestures=_list(_object(intent=_TEXT, phrase=_TEXT), 8)),
    "full": _object(gestures=_list(_object(intent=_TEXT, phrase=_TEXT, type=_TYPE, gesture=_TEXT, physical=_TEXT), 8)),
    "full-free": _object(gestures=_list(_object(gesture=_TEXT, phrase=_TEXT, type=_TYPE, physical=_TEXT), 8)),
    "themes": _object(clauses=_list(_object(theme=_TEXT, rheme=_TEXT), 12)),
    "units": _object(units=_list(_object(image_schema=_TEXT, members=_list(_MEMBER, 6)), 4)),
    "repertoire": _object(intents=_list(_INTENT, 10)),
}
"""By the name of the template that asks for it."""
