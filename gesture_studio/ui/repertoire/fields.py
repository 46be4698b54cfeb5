"""Fields that are edited in place. Each stores its value when the user leaves it."""

import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from gesture_studio.domain.change import Edit
from gesture_studio.domain.errors import UserError
from gesture_studio.ui.session import Session
from gesture_studio.ui.widgets import column, label, panel, show_text


class Line(QLineEdit):
    def __init__(self, name: str, hint: str, store: Callable[[str], object]) -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._store = store
        self.editingFinished.connect(self.store)

    def show_text(self, text: str) -> None:
        """What the user is typing is left alone."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def store(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._store(self.text().strip())


class Name(QWidget):
    """A name that the project may refuse, with the reason beneath it."""

    def __init__(self, session: Session, name: str, renaming: Callable[[str], Edit]) -> None:
        super().__init__()
        self._session, self._renaming = session, renaming
        self.line = Line(name, "", self._rename)
        self.problem = label("", "error", wrap=True)
        self.setLayout(column(self.line, self.problem, spacing=3))
        self.problem.hide()

    def show_text(self, text: str) -> None:
        self.line.show_text(text)
        self.problem.hide()

    def begin(self) -> None:
        self.line.setFocus()
        self.line.selectAll()

    def _rename(self, name: str) -> None:
        edit = self._renaming(name)
        try:
            edit(self._session.project)
        except UserError as error:
            show_text(self.problem, str(error))
        else:
            self.problem.hide()
            self._session.apply(edit)


class Text(QPlainTextEdit):
    def __init__(self, name: str, hint: str, lines: int, store: Callable[[str], object]) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(1)
        self.document().setModified(False)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 16)
        self._store = store

    def show_text(self, text: str) -> None:
        """What the user is typing is left alone."""
        if not self.document().isModified() and text != self.toPlainText():
            self.setPlainText(text)

    def store(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self._store(self.toPlainText().strip())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.store()


def show_value(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(next((index for index in range(box.count()) if box.itemData(index) == value), 0))


def store_typing(form: QWidget) -> None:
    """Store what is being typed, before a form shows another record."""
    fields: list[Line | Text] = [*form.findChildren(Line), *form.findChildren(Text)]
    for field in fields:
        field.store()


def captioned(field: QWidget, caption: str = "") -> QLayout:
    return column(label(caption or field.accessibleName(), "muted"), field, spacing=3)


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    return area


def titled(values: Iterable[str]) -> dict[str, str | None]:
    return {value.replace("-", " ").capitalize(): value for value in values}


def phrases(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(each.split()) for each in re.split(r"[,;\n]", text)))))
