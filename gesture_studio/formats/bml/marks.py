"""What the dialects share: word i starts at the mark T(2i) and ends at T(2i+1)."""

import re
from collections.abc import Iterable

from lxml import etree

from gesture_studio.domain.schedule import Played

SPEECH_ID = "sp1"
MODES = {"left": "LEFT_HAND", "right": "RIGHT_HAND", "both": "BOTH_HANDS"}

_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """Text without the control characters that XML forbids and no voice says."""
    return _UNWRITABLE.sub("", text)


def mark_words(parent: etree._Element, tag: str, attribute: str, words: Iterable[str]) -> None:
    for index, word in enumerate(words):
        if index:
            parent[-1].tail = " "
        etree.SubElement(parent, tag, {attribute: f"T{2 * index}"}).tail = writable(word)
        etree.SubElement(parent, tag, {attribute: f"T{2 * index + 1}"})


def sync_point(mark: int, offset: float = 0.0) -> str:
    offset = round(offset, 3)
    return f"{SPEECH_ID}:T{mark}{offset:+g}" if offset else f"{SPEECH_ID}:T{mark}"


def stroke_point(played: Played) -> str:
    return sync_point(2 * played.stroke_word, played.gesture.stroke_offset)


def add_child(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    """Attributes that are empty are left out."""
    return etree.SubElement(parent, tag, {name: writable(value) for name, value in attributes.items() if value})


def as_text(root: etree._Element) -> str:
    """Indented, apart from the inside of the speech, where white space is text."""
    return etree.tostring(root, encoding="unicode", pretty_print=True)
