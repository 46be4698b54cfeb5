"""A character as a table: a row for each intent's lexeme, and one for each of its clips.

The CSV file and the table in the window read and write their cells here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, cast, get_args

from pydantic import ValidationError

from gesture_studio.domain.character import Character, Clip, ClipTiming, Mapping
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.repertoire import Hand, Intent, intent_named, label_key
from gesture_studio.formats.sheet_cells import Row, csv_bytes

Column = Literal["lexeme", "type", "clip", "hands", "prepare", "stroke", "retract"]
COLUMNS: tuple[Column, ...] = get_args(Column)
PHASES: tuple[Column, ...] = ("prepare", "stroke", "retract")
MOST_ROWS = 5_000
MOST_CLIPS = 100
"""For one intent."""

_HEADINGS = {name: name for name in ("intent", *COLUMNS)} | {
    "intentname": "intent",
    "clips": "clip",
    "clipname": "clip",
    "animation": "clip",
    "hand": "hands",
    "mode": "hands",
    "preparation": "prepare",
    "retraction": "retract",
}
_HAND = re.compile(r"(left|right|both|l|r|b)(?:[ _-]?hands?)?")


def cells(mapping: Mapping, clip: Clip | None = None) -> dict[Column, str]:
    """What a mapping's own row holds, or that of one of its clips. What is left to a default is empty."""
    row = dict.fromkeys(COLUMNS, "")
    if clip:
        row |= {"clip": clip.name, "hands": clip.hand or ""}
    else:
        row |= {"lexeme": mapping.lexeme, "type": mapping.type, "hands": " ".join(mapping.hands)}
    if timing := (clip or mapping).timing:
        row |= {phase: f"{getattr(timing, phase):g}" for phase in PHASES}
    return row


def with_cell(mapping: Mapping, clip: str | None, column: Column, text: str, default: ClipTiming) -> Mapping:
    """A mapping after a cell was typed in its own row, or in the row of the clip with that name."""
    text = text.strip()
    if column in ("lexeme", "type"):
        return mapping.edited(**{column: text})
    if column == "clip":
        return _with_clips(mapping, clip, clip_names(text))
    if clip is None:
        if column == "hands":
            return mapping.edited(hands=_hands(text))
        return mapping.edited(timing=_with_phase(mapping.timing, column, text, default))
    old = next(each for each in mapping.clips if each.name == clip)
    if column != "hands":
        new = old.edited(timing=_with_phase(old.timing, column, text, mapping.timing or default))
    elif len(hands := _hands(text)) > 1:
        raise UserError(f"“{text}” is more than one choice. A clip is for left, right or both.")
    else:
        new = old.edited(hand=next(iter(hands), None))
    return mapping.edited(clips=[new if each is old else each for each in mapping.clips])


def clip_names(text: str) -> list[str]:
    return [name for each in re.split(r"[;|\n]", text) if (name := each.strip())]


def write(character: Character, intents: Iterable[Intent]) -> bytes:
    """Every intent has a row, so that the file is also the form to fill in."""

    def rows() -> Iterator[Iterable[str]]:
        yield "intent", *COLUMNS
        for intent in intents:
            mapping = character.mappings.get(intent.id, Mapping())
            yield from ((intent.name, *cells(mapping, clip).values()) for clip in (None, *mapping.clips))

    return csv_bytes(rows())


def read(
    rows: Sequence[Row], source: str, intents: Sequence[Intent], default: ClipTiming
) -> tuple[dict[str, Mapping], list[str]]:
    """The mapping of each intent that the table names, by its id, and what was left out."""
    if len(rows) > MOST_ROWS:
        raise UserError(f"{source} has more than the limit of {MOST_ROWS:,} rows.")
    top, headings = _header(rows, source)
    left_out = [
        f"the column “{text}”" for text, name in zip(rows[top].cells, headings, strict=True) if text and not name
    ]
    mappings: dict[str, Mapping] = {}
    known: dict[str, Intent | None] = {}
    label = ""
    for row in rows[top + 1 :]:
        found = {name: text for name, text in zip(headings, row.cells, strict=False) if name and text}
        if not found or _headings(row) == headings:
            continue
        # A sheet often names an intent once, beside the first of its clips.
        if not (label := found.pop("intent", label)):
            raise UserError(f"{source}, row {row.number}: it names no intent.")
        if any(row.cells[len(headings) :]):
            raise UserError(f"{source}, row {row.number}: it has more cells than there are headings.")
        if label not in known:
            known[label] = intent_named(intents, label) or next((each for each in intents if each.id == label), None)
        if intent := known[label]:
            try:
                mappings[intent.id] = _with_row(mappings.get(intent.id, Mapping()), found, default)
            except UserError as error:
                raise UserError(f"{source}, row {row.number}: {error}") from error
    if not mappings:
        raise UserError(f"{source} names none of the project's intents: {', '.join(each.name for each in intents)}.")
    left_out += [f"“{name}”, which is not an intent of this project" for name, intent in known.items() if not intent]
    return mappings, left_out


def _headings(row: Row) -> list[str | None]:
    return [
        _HEADINGS.get(label_key(re.sub(r"(?i)[ _]*\(?\b(s|secs?|seconds)\)?$|_s$", "", cell))) for cell in row.cells
    ]


def _header(rows: Sequence[Row], source: str) -> tuple[int, list[str | None]]:
    for index, row in enumerate(rows):
        headings = _headings(row)
        if "intent" in headings and ("lexeme" in headings or "clip" in headings):
            if twice := next((name for name in headings if name and headings.count(name) > 1), None):
                raise UserError(f"{source}, row {row.number}: two columns give the {twice}.")
            return index, headings
    raise UserError(f"{source} has no row of headings with “intent”, and “lexeme” or “clip”.")


def _with_row(mapping: Mapping, found: dict[str, str], default: ClipTiming) -> Mapping:
    names = clip_names(found.pop("clip", ""))
    mapping = _with_clips(mapping, None, names)
    for column, text in found.items():
        if column in ("lexeme", "type") and getattr(mapping, column) not in ("", text):
            raise UserError(f"an earlier row gives this intent the {column} “{getattr(mapping, column)}”.")
        for clip in list[str | None](names) or [None]:
            mapping = with_cell(mapping, clip, cast(Column, column), text, default)
    return mapping


def _with_clips(mapping: Mapping, renamed: str | None, names: list[str]) -> Mapping:
    """Add clips, or put them in the place of one. With no names, that one is removed."""
    clips: dict[str, Clip] = {}
    for clip in mapping.clips:
        clips |= {name: clip.edited(name=name) for name in names} if clip.name == renamed else {clip.name: clip}
    clips |= {name: Clip(name=name) for name in names if name not in clips}
    if len(clips) > MOST_CLIPS:
        raise UserError(f"An intent can have at most {MOST_CLIPS} clips.")
    return mapping.edited(clips=list(clips.values()))


def _hands(text: str) -> list[Hand]:
    if re.sub(r"[\s,;|/]", "", _HAND.sub("", text.casefold())):
        raise UserError(f"“{text}” is not a hand. Write left, right or both.")
    initials = {name[0] for name in _HAND.findall(text.casefold())}
    return [hand for hand in get_args(Hand) if hand[0] in initials]


def _with_phase(timing: ClipTiming | None, phase: Column, text: str, default: ClipTiming) -> ClipTiming | None:
    try:
        seconds = float(text.removesuffix("s").replace(",", ".")) if text else getattr(default, phase)
        changed = (timing or default).edited(**{phase: seconds})
    except (ValueError, ValidationError) as error:
        least = "more than 0" if phase == "stroke" else "0"
        raise UserError(f"“{text}” is not a time for {phase}. Give seconds, from {least} to 30.") from error
    return None if changed == default and not text else changed
