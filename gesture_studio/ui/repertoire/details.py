"""The selected intent: its preview, and all that can be said or changed of it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from gesture_studio.domain.change import Edit
from gesture_studio.domain.edits import repertoire, review
from gesture_studio.domain.repertoire import Intent, Speaker
from gesture_studio.ui import theme
from gesture_studio.ui.actions import tool_button
from gesture_studio.ui.repertoire import actions
from gesture_studio.ui.repertoire.cards import lacks_examples
from gesture_studio.ui.repertoire.evidence import EvidencePanel
from gesture_studio.ui.repertoire.fields import Name, scrolling, store_typing
from gesture_studio.ui.repertoire.forms import MeaningForm, MotionForm
from gesture_studio.ui.repertoire.state import RepertoireState
from gesture_studio.ui.stage.preview import MotionPreview
from gesture_studio.ui.widgets import column, label, panel, row, show_text

if TYPE_CHECKING:
    from gesture_studio.ui.exporting.characters import MappingEditor


class Details(QStackedWidget):
    def __init__(self, state: RepertoireState) -> None:
        super().__init__()
        self._state, self._shown = state, ""
        session = state.session
        self.preview = MotionPreview()
        self.preview.setFixedHeight(150)
        self.name = Name(session, "Intent's name", self._renaming)
        self.name.line.setFont(theme.font(1.2, bold=True))
        self.retire, self.restore = tool_button(session, actions.RETIRE), tool_button(session, actions.RESTORE, "Use")
        self.sharing = label("", "muted", wrap=True)
        self.concern = label("", "warning", wrap=True)
        self.meaning = MeaningForm(self._store)
        self.motion = MotionForm(self._store, self._preview)
        self.evidence = EvidencePanel(state)
        self._mappings = column(margin=12)
        self._characters = scrolling(self._mappings)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Sides of the intent")
        self.tabs.addTab(scrolling(column(self.meaning, margin=12)), "Meaning")
        self.tabs.addTab(scrolling(column(self.motion, margin=12)), "Motion")
        self.tabs.addTab(self._characters, "Characters")
        self.tabs.addTab(self.evidence, "Evidence")
        self.tabs.currentChanged.connect(self.refresh)
        tools = [tool_button(session, action) for action in (actions.DUPLICATE, actions.MERGE)]
        head = column(
            row(self.name, *tools, self.retire, self.restore, spacing=2), self.concern, self.sharing, spacing=5
        )
        head.setContentsMargins(12, 10, 8, 4)
        hint = label("Select an intent to shape it here.", "muted")
        self.addWidget(panel(row(None, hint, None)))
        self.addWidget(panel(column(self.preview, head, self.tabs, spacing=0)))
        state.chosen.connect(self.refresh)
        state.naming.connect(self._begin_naming)

    def refresh(self) -> None:
        intent, speaker = self._state.intent, self._state.speaker
        if intent is None or intent.id != self._shown:
            store_typing(self)
        self.setCurrentIndex(int(bool(intent and speaker)))
        if intent is None or speaker is None:
            return
        self._shown = intent.id
        self._preview(intent)
        self.name.show_text(intent.name)
        self.retire.setVisible(self._state.in_use)
        self.restore.setVisible(not self._state.in_use)
        self._remark(intent, speaker)
        self.meaning.show_intent(intent)
        self.motion.show_intent(intent)
        if self.tabs.currentWidget() is self.evidence:
            self.evidence.show_intent(intent)
        elif self.tabs.currentWidget() is self._characters:
            self.mappings.show_intent(intent.id)

    @cached_property
    def mappings(self) -> "MappingEditor":
        from gesture_studio.ui.exporting.characters import MappingEditor

        editor = MappingEditor(self._state.session)
        self._mappings.addWidget(editor)
        self._mappings.addStretch()
        return editor

    def _remark(self, intent: Intent, speaker: Speaker) -> None:
        state, project = self._state, self._state.session.project
        others = ", ".join(each.name for each in repertoire.speakers_of(project, intent.id) if each.id != speaker.id)
        self.sharing.setText(f"Edits also hold for {others}. Duplicate it to make one of this speaker's own.")
        self.sharing.setVisible(bool(others))
        concerns = []
        if other := project.find(Intent, state.confused.get(intent.id)):
            concerns.append(f"Often confused with {other.name}. Sharpen their descriptions, or merge them.")
        if lacks_examples(state, intent):
            concerns.append("No examples yet. Three or more help both selectors.")
        show_text(self.concern, " ".join(concerns))

    def _preview(self, intent: Intent) -> None:
        speaker = self._state.speaker
        self.preview.show_intent(intent, dominant=speaker.dominant_hand if speaker else "right")

    def _begin_naming(self, kind: type) -> None:
        if kind is Intent:
            self.name.begin()

    def _renaming(self, name: str) -> Edit:
        return partial(repertoire.rename, intent_id=self._shown, name=name)

    def _store(self, field: str, value: Any) -> None:
        if field == "key":
            self._state.session.apply(partial(repertoire.set_key, intent_id=self._shown, key=value))
        else:
            self._state.session.apply(lambda p: review.amend(p, "Edit intent", Intent, [self._shown], **{field: value}))
