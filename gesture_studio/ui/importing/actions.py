"""The actions that import."""

from gesture_studio.ui.actions import Action, Group
from gesture_studio.ui.session import Session


def _import(session: Session) -> None:
    from gesture_studio.ui.importing.dialog import ask_files

    ask_files(session)


def _paste(session: Session) -> None:
    from gesture_studio.ui.importing.dialog import paste_script

    paste_script(session)


IMPORT = Action("Import…", _import, "Ctrl+I", "tray")
PASTE = Action("Paste a script…", _paste, "Ctrl+Shift+V", "clipboard-text")
ACTIONS: Group = (IMPORT, PASTE)
