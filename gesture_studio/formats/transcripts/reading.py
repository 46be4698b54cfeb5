"""The formats that can be imported, and reading any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gesture_studio.domain.draft import Draft
from gesture_studio.domain.errors import UserError
from gesture_studio.files import read_text
from gesture_studio.formats.transcripts.content import Content, Hints, Track, Unreadable
from gesture_studio.formats.transcripts.script import read_script
from gesture_studio.formats.transcripts.utterances import cut_utterances


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    recognizes: Callable[[str], object]
    read: Callable[[str, Hints], Content]


FORMATS = (Format("Script", (".txt",), bool, read_script),)


@dataclass
class Reading:
    format: str
    draft: Draft
    tracks: list[Track]
    sheets: list[str]
    notes: list[str]
    doubt: str
    fault: str


def read(source: Path | str, hints: Hints) -> Reading:
    text = source if isinstance(source, str) else read_text(source, hints.encoding)
    try:
        content = read_script(text, hints)
    except Unreadable as error:
        raise UserError(f"{source}{error}") from error
    draft = Draft(cut_utterances(content.streams))
    return Reading("Script", draft, [], [], content.notes, "", "" if draft.utterances else f"{source} holds no words.")
