"""Greta's dialect."""

from lxml import etree

from gesture_studio.domain.schedule import Played, Schedule
from gesture_studio.formats.bml.marks import (
    SPEECH_ID,
    add_child,
    add_words,
    as_text,
    stroke_point,
    sync_point,
    writable,
)


def request(schedule: Schedule, ref: str) -> str:
    block = etree.Element("bml")
    speech = add_words(block, "speech", ("tm", "id"), [word.spoken for word in schedule.utterance.words])
    speech.attrib.update({"id": SPEECH_ID, "start": "0", "language": "english"})
    for number, played in enumerate(schedule.played, 1):
        stroke = stroke_point(played)
        end = sync_point(2 * _last_word(schedule, played) + 1, max(0.0, played.gesture.stroke_offset))
        gesture = add_child(block, "gesture", id=f"g{number}", start=stroke, strokeStart=stroke, end=end)
        description = add_child(gesture, "description", priority="1", type="gretabml")
        add_child(description, "reference").text = writable(_reference(played))
    return as_text(block)


def _last_word(schedule: Schedule, played: Played) -> int:
    """A phrase may run on under the next gesture, but the hands cannot."""
    following = (each.stroke_word - 1 for each in schedule.played if each.stroke_word > played.stroke_word)
    return min(played.last, next(following, played.last))


def _reference(played: Played) -> str:
    """An entry of Greta's gesture library. A clip is the whole name of one."""
    hand = (played.rig_hand or "both")[0].upper()
    return played.clip or f"{played.naming.type or 'imageschema'}={played.naming.lexeme}_Ges_{hand}"
