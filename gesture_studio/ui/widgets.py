"""Small widgets that every view uses. Text in them is always plain, whatever markup it holds."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gesture_studio.ui import theme

Role = Literal["", "title", "heading", "muted", "good", "warning", "error"]
Part = QWidget | QLayout | None
"""None is a stretch."""


def label(text: str = "", role: Role = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def set_role(widget: QWidget, role: str) -> None:
    """Restyle a widget that is already showing."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """Users' text for a tool tip, which Qt would otherwise read as HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Users' text for a button, a tab or a menu, where Qt would take an ampersand for a mnemonic."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], icon: str = "", *, primary: bool = False) -> QPushButton:
    made = QPushButton(literal(text))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("role", "primary" if primary else "")
    if icon and not primary:
        made.setIcon(theme.icon(icon))
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    made.setToolTip(tip(name))
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    return made


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def panel(layout: QLayout, role: Literal["", "card", "bar"] = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


class EmptyView(QWidget):
    """Stands in for a view with nothing in it, and says what to do next."""

    def __init__(self, icon: str, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        picture = QLabel()
        picture.setPixmap(theme.icon(icon).pixmap(44))
        self.title, self.advice = label(title, "title"), label(advice, "muted", wrap=True)
        self.advice.setFixedWidth(440)
        for each in (picture, self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(None, picture, self.title, row(None, self.advice, None), row(None, *buttons, None), None, spacing=12)
        )


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
