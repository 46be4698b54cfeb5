"""The forms for an intent's meaning and for its motion. They serve stored intents and proposed ones alike."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QPlainTextEdit, QSlider, QWidget

from gesture_studio.domain.repertoire import GestureType, Hand, HandShape, Intent, IntentExample, Shaping
from gesture_studio.figure.motions import motion_names
from gesture_studio.ui import theme
from gesture_studio.ui.repertoire.fields import Line, Text, captioned, phrases, show_value, titled
from gesture_studio.ui.widgets import button, column, combo, label, row

Store = Callable[[str, Any], object]
"""Told the name of one of an intent's fields, and its new value."""

_BRACKETED = re.compile(r"\[([^\[\]]*)\]")


class MeaningForm(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._examples: dict[str, IntentExample] = {}
        self._colour = ""
        self.type = combo("Type", titled(get_args(GestureType)), partial(store, "type"))
        self.schema = Line("Image schema", "Such as path", lambda text: store("image_schema", text or None))
        self.key = combo("Key", {"Auto": None, **titled("123456789")}, partial(store, "key"))
        self.colour = button("", self._ask_colour)
        self.colour.setAccessibleName("Colour")
        hint = "What it conveys, or what a sentence does that calls for it"
        self.description = Text("Description", hint, 3, partial(store, "description"))
        hint = "One to a line, such as: You are [in good hands]."
        self.examples = Text("Examples", hint, 5, lambda text: store("examples", self._read_examples(text)))
        self.examples.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lists = {
            field: Text(name, hint, 2, lambda text, field=field: store(field, phrases(text)))  # type: ignore[misc]
            for field, name, hint in (
                ("cues", "Cue phrases", "Words that call for it, with commas between"),
                ("never_on", "Never on", "Phrases on which it is never suggested"),
                ("aliases", "Also answers to", "Other labels for it, in annotations and replies"),
            )
        }
        cues, *others = map(captioned, self.lists.values())
        self.setLayout(
            column(
                captioned(self.description),
                captioned(self.examples, "Examples, with [brackets] around the gesture's words"),
                cues,
                row(captioned(self.type), captioned(self.schema), captioned(self.key), captioned(self.colour)),
                *others,
                None,
                spacing=10,
            )
        )
        self.type.setMinimumWidth(112)
        self.key.setFixedWidth(68)

    def show_intent(self, intent: Intent) -> None:
        self._examples = {_written(example): example for example in intent.examples}
        self._colour = intent.colour
        show_value(self.type, intent.type)
        self.schema.show_text(intent.image_schema or "")
        show_value(self.key, intent.key)
        self.colour.setIcon(theme.icon("circle-fill", intent.colour))
        self.description.show_text(intent.description)
        self.examples.show_text("\n".join(self._examples))
        for field, text in self.lists.items():
            text.show_text(", ".join(getattr(intent, field)))

    def _read_examples(self, text: str) -> list[IntentExample]:
        lines = dict.fromkeys(filter(None, map(str.strip, text.splitlines())))
        return [self._examples.get(line) or _example(line) for line in lines]

    def _ask_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self._colour), self, "The intent's colour")).isValid():
            self._store("colour", colour.name())


class MotionForm(QWidget):
    """`preview` is shown each size that the slider passes, and only the last is stored."""

    def __init__(self, store: Store, preview: Callable[[Intent], object]) -> None:
        super().__init__()
        self._store, self._preview = store, preview
        self._intent = Intent(name="?")
        self.motion = combo("Start from", titled(sorted(motion_names())), partial(store, "motion"))
        own = {"The motion's own": None}
        self.choices = {
            field: combo(name, options, partial(self._shape, field))
            for field, name, options in (
                ("hand", "Hand", own | titled(get_args(Hand))),
                ("hand_shape", "Hand shape", own | titled(get_args(HandShape))),
                ("place", "Place", own | titled(("low", "middle", "high"))),
                ("repeats", "Repeats", {"Once": 1, "Twice": 2, "Three times": 3, "Four times": 4}),
            )
        }
        self.extent = QSlider(Qt.Orientation.Horizontal)
        self.extent.setRange(4, 16)
        self.extent.setPageStep(2)
        self.extent.setTracking(False)
        self.extent.setAccessibleName("Size")
        self.extent.sliderMoved.connect(self._slid)
        self.extent.valueChanged.connect(lambda tenths: self._shape("size", tenths / 10))
        self._percent = label("", "muted")
        self.reset = button("Reset shaping", lambda: store("shaping", Shaping()), "arrow-counter-clockwise")
        hand, shape, place, repeats = map(captioned, self.choices.values())
        size = column(row(label("Size", "muted"), None, self._percent), self.extent, spacing=3)
        parts = captioned(self.motion), row(hand, shape), row(place, repeats), size, row(self.reset, None)
        self.setLayout(column(*parts, None, spacing=10))

    def show_intent(self, intent: Intent) -> None:
        self._intent = intent
        show_value(self.motion, intent.motion)
        for field, options in self.choices.items():
            show_value(options, getattr(intent.shaping, field))
        self.extent.blockSignals(True)
        self.extent.setValue(round(intent.shaping.size * 10))
        self.extent.blockSignals(False)
        self._percent.setText(f"{intent.shaping.size:.0%}")
        self.reset.setEnabled(intent.shaping != Shaping())

    def _shape(self, field: str, value: object) -> None:
        self._store("shaping", self._intent.shaping.edited(**{field: value}))

    def _slid(self, tenths: int) -> None:
        self._percent.setText(f"{tenths / 10:.0%}")
        self._preview(self._intent.edited(shaping=self._intent.shaping.edited(size=tenths / 10)))


def _written(example: IntentExample) -> str:
    text = " ".join(example.text.split())
    return text.replace(example.phrase, f"[{example.phrase}]", 1) if example.phrase else text


def _example(line: str) -> IntentExample:
    phrase = _BRACKETED.search(line)
    return IntentExample(text=_BRACKETED.sub(r"\1", line, 1), phrase=phrase[1].strip() if phrase else "")
