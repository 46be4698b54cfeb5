"""Actions as data: each has its text, keys and icon, what it does, and when it can."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton

from gesture_studio.domain.errors import UserError
from gesture_studio.ui import theme
from gesture_studio.ui.session import Session
from gesture_studio.ui.widgets import literal, tip

Condition = Callable[[Session], object]


@dataclass(frozen=True, eq=False)
class Action:
    text: str
    run: Callable[[Session], object]
    """A `UserError` that it raises is shown to the user."""
    keys: str = ""
    """As `QKeySequence` reads them. Several are separated by spaces."""
    icon: str = ""
    needs: Condition | None = None
    """Asked after every change and selection, so it must be quick."""
    checked: Condition | None = None
    workspace: str | None = None
    """The only workspace in which it works. Workspaces may give one key different meanings."""

    @property
    def key_text(self) -> str:
        keys = [QKeySequence(each).toString(QKeySequence.SequenceFormat.NativeText) for each in self.keys.split()]
        return keys[0].replace("Return", "Enter") if keys else ""

    def possible(self, session: Session) -> bool:
        return self.workspace in (None, session.workspace) and (self.needs is None or bool(self.needs(session)))

    def trigger(self, session: Session) -> None:
        try:
            if self.possible(session):
                self.run(session)
        except UserError as error:
            session.complain(str(error))


Group = tuple[Action | None, ...]
"""None is a separator."""


def has_utterance(session: Session) -> bool:
    return session.selection.utterance_id is not None


def has_gesture(session: Session) -> bool:
    return session.selection.gesture_id is not None


def has_transcript(session: Session) -> bool:
    return session.selection.transcript_id is not None


class Bindings(QObject):
    """The one `QAction` that a session has for each action, kept enabled and checked as it should be.

    Those with a key or a button follow every change. The rest are brought up to date when their menu opens.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._bound: dict[Action, QAction] = {}
        self._live: dict[Action, None] = {}
        self._states: dict[Action, tuple[bool, bool]] = {}
        for signal in (session.changed, session.selection_changed, session.tasks_changed, session.workspace_changed):
            signal.connect(self._update_live)

    def bind(self, action: Action, *, in_menu: bool = False) -> QAction:
        if action not in self._bound:
            self._bound[action] = bound = QAction(literal(action.text), self)
            bound.setShortcuts([QKeySequence(each) for each in action.keys.split()])
            bound.setCheckable(action.checked is not None)
            bound.setToolTip(tip(action.text.rstrip("…") + (f" ({action.key_text})" if action.keys else "")))
            if action.icon:
                bound.setIcon(theme.icon(action.icon))
            bound.triggered.connect(lambda: self._trigger(action))
        if action.keys or not in_menu:
            self._live[action] = None
            self._update([action])
        return self._bound[action]

    def update(self) -> None:
        self._update(self._bound)

    def _update_live(self) -> None:
        self._update(self._live)

    def _trigger(self, action: Action) -> None:
        action.trigger(self._session)
        if action.checked:
            # Qt has toggled it, whatever came of the action.
            self._states.pop(action, None)
            self.update()

    def _update(self, actions: Iterable[Action]) -> None:
        for action in actions:
            state = action.possible(self._session), bool(action.checked and action.checked(self._session))
            if state != self._states.get(action):
                self._states[action] = state
                self._bound[action].setEnabled(state[0])
                self._bound[action].setChecked(state[1])


def bindings(session: Session) -> Bindings:
    return session.findChild(Bindings) or Bindings(session)


def tool_button(session: Session, action: Action, text: str = "") -> QToolButton:
    """A button for an action: its icon, and some text beside it if given."""
    made = QToolButton()
    bound = bindings(session).bind(action)
    if text:
        bound.setIconText(literal(text))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setDefaultAction(bound)
    made.setAccessibleName(action.text.rstrip("…"))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made
