"""The speaker whose repertoire is shown."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from gesture_studio.domain.change import Edit
from gesture_studio.domain.edits import repertoire, review
from gesture_studio.domain.repertoire import Speaker
from gesture_studio.ui.actions import tool_button
from gesture_studio.ui.repertoire.actions import ADD_SPEAKER, REMOVE_SPEAKER
from gesture_studio.ui.repertoire.fields import (
    Name,
    Text,
    captioned,
    phrases,
    scrolling,
    show_value,
    store_typing,
    titled,
)
from gesture_studio.ui.repertoire.state import RepertoireState
from gesture_studio.ui.sound.voices import VoicePicker
from gesture_studio.ui.widgets import column, combo, label, row, set_choices, tip


class SpeakerPanel(QWidget):
    def __init__(self, state: RepertoireState) -> None:
        super().__init__()
        self._state, self._shown = state, ""
        session = state.session
        self.speakers = combo("Speaker", {}, state.show_speaker)
        self.name = Name(session, "Speaker's name", self._renaming)
        self.role = Text("Role", "Such as: a family doctor", 2, partial(self._store, "role"))
        self.setting = Text("Setting", "Where, and to whom", 2, partial(self._store, "setting"))
        self.rate = QDoubleSpinBox(minimum=1, maximum=100, decimals=0)
        self.rate.setKeyboardTracking(False)
        self.rate.setAccessibleName("Gesture rate")
        self.rate.setToolTip(tip("Gestures per 100 words. It never removes one that a person accepted."))
        self.rate.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.rate.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        self.rate.valueChanged.connect(partial(self._store, "gesture_rate"))
        self.hand = combo("Dominant hand", titled(("right", "left")), partial(self._store, "dominant_hand"))
        hint = "Phrases that get no gesture, with commas between"
        self.never_on = Text("Never gestures on", hint, 2, lambda text: self._store("never_on", phrases(text)))
        self.voice = VoicePicker(session)
        tools = (tool_button(session, action) for action in (ADD_SPEAKER, REMOVE_SPEAKER))
        form = column(
            row(label("Speaker", "heading"), None, *tools, spacing=2),
            self.speakers,
            captioned(self.name, "Name"),
            captioned(self.role),
            captioned(self.setting),
            captioned(self.rate, "Gestures per 100 words"),
            captioned(self.hand),
            captioned(self.never_on),
            self.voice,
            None,
            spacing=9,
            margin=12,
        )
        self.setLayout(column(scrolling(form)))
        state.changed.connect(self._show)
        state.naming.connect(self._begin_naming)

    def _show(self) -> None:
        if (speaker := self._state.speaker) is None:
            return
        if speaker.id != self._shown:
            store_typing(self)
            self._shown = speaker.id
            self.voice.show_speaker(speaker.id)
        everyone = self._state.session.project.where(Speaker)
        set_choices(self.speakers, {each.name: each.id for each in everyone}, speaker.id)
        self.speakers.setVisible(self.speakers.count() > 1)
        self.name.show_text(speaker.name)
        self.role.show_text(speaker.role)
        self.setting.show_text(speaker.setting)
        self.never_on.show_text(", ".join(speaker.never_on))
        show_value(self.hand, speaker.dominant_hand)
        self.rate.blockSignals(True)
        self.rate.setValue(speaker.gesture_rate)
        self.rate.blockSignals(False)

    def _begin_naming(self, kind: type) -> None:
        if kind is Speaker:
            self.name.begin()

    def _renaming(self, name: str) -> Edit:
        return partial(repertoire.rename_speaker, speaker_id=self._shown, name=name)

    def _store(self, field: str, value: object) -> None:
        self._state.session.apply(lambda p: review.amend(p, "Edit speaker", Speaker, [self._shown], **{field: value}))
