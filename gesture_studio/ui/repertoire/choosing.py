"""Asking which of several intents or speakers."""

from collections.abc import Mapping

from PySide6.QtWidgets import QDialog

from gesture_studio.ui.repertoire.fields import Options
from gesture_studio.ui.session import Session
from gesture_studio.ui.widgets import button, column, label, row


class Question(QDialog):
    """One choice from a list, which typing searches."""

    def __init__(self, session: Session, title: str, text: str, options: Mapping[str, str], verb: str) -> None:
        super().__init__(session.window)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.options = Options(title, options, lambda _: None)
        agree = button(verb, self.accept, primary=True)
        agree.setDefault(True)
        answers = row(None, button("Cancel", self.reject), agree)
        self.setLayout(column(label(text, wrap=True), self.options, answers, spacing=14, margin=18))


def ask_which(
    session: Session, title: str, text: str, options: Mapping[str, str], verb: str, likely: str | None = None
) -> str | None:
    """The key of the option that the user chooses, or None if they decline."""
    dialog = Question(session, title, text, options, verb)
    if likely in options:
        dialog.options.show_value(likely)
    chosen = dialog.options.value if dialog.exec() else None
    dialog.deleteLater()
    return chosen
