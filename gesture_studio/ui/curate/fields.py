"""Fields that store what is typed into them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from gesture_studio.ui.widgets import label


class TextField(QLineEdit):
    """The text goes to the record that it was typed for, even if the selection has moved on meanwhile."""

    def __init__(self, name: str, hint: str, store: Callable[[str, str], object], home: QWidget) -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._store, self._home = store, home
        self._record_id = self._stored = ""
        self.editingFinished.connect(self._finish)

    def show_text(self, record_id: str, text: str) -> None:
        if record_id != self._record_id:
            self._finish()
        elif self.isModified():
            return
        self._record_id, self._stored = record_id, text
        self.setText(text)
        self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._stored)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._home.setFocus()
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            if not self._store(self._record_id, self.text().strip()):
                self.setModified(True)


class NumberField(QDoubleSpinBox):
    def __init__(self, name: str, limit: float, step: float, store: Callable[[float], object], home: QWidget) -> None:
        super().__init__(minimum=-limit, maximum=limit, singleStep=step, decimals=2 if step < 1 else 0)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._home = home
        self.valueChanged.connect(store)

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._home.setFocus()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def form(rows: dict[str, Any]) -> QFormLayout:
    """Widgets or layouts, each beside its name."""
    made = QFormLayout()
    made.setContentsMargins(0, 0, 0, 0)
    made.setVerticalSpacing(5)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows.items():
        made.addRow(label(name, "muted"), field)
    return made
