"""Asking which of several intents or speakers."""

from collections.abc import Mapping

from gesture_studio.ui.repertoire.fields import show_value
from gesture_studio.ui.session import Session
from gesture_studio.ui.suggesting.dialogs import Form, ask
from gesture_studio.ui.widgets import combo, label


def ask_which(
    session: Session, title: str, text: str, options: Mapping[str, str], verb: str, likely: str | None = None
) -> str | None:
    """The key of the option that the user chooses, or None if they decline. Typing searches the options."""
    dialog = Form(session, title)
    dialog.setFixedWidth(460)
    box = combo(title, {shown: key for key, shown in options.items()}, lambda _: None)
    show_value(box, likely)
    dialog.lay_out(label(text, wrap=True), box, confirm=verb)
    box.setFocus()
    return box.currentData() if ask(dialog) else None
