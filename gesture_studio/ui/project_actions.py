"""The actions that belong to no one workspace."""

from functools import partial

from PySide6.QtWidgets import QApplication

from gesture_studio.store.settings import Preferences
from gesture_studio.ui import opening, theme
from gesture_studio.ui.actions import Action, Group
from gesture_studio.ui.menus import WORKSPACES
from gesture_studio.ui.session import Session


def _use_theme(name: str, _: Session) -> None:
    theme.apply_theme(name)
    Preferences.load().edited(theme=name).save()


def _show_shortcuts(session: Session) -> None:
    from gesture_studio.ui.shortcuts import ShortcutSheet

    ShortcutSheet(session.window).show()


FILE: Group = (
    Action("New project…", lambda session: opening.ask_new(session.window), "Ctrl+N", "file-plus"),
    Action("Open…", lambda session: opening.ask_open(session.window), "Ctrl+O", "folder-open"),
    Action("Save a copy…", opening.ask_copy, "Ctrl+Shift+S", "copy"),
)
CLOSING: Group = (
    Action("Close project", lambda session: opening.show_start(session.window), "Ctrl+W"),
    Action("Quit", lambda _: QApplication.closeAllWindows(), "Ctrl+Q"),
)
UNDO = Action("Undo", Session.undo, "Ctrl+Z", "arrow-counter-clockwise", lambda session: session.opened.undoable)
REDO = Action("Redo", Session.redo, "Ctrl+Shift+Z Ctrl+Y", "arrow-clockwise", lambda session: session.opened.redoable)
EDIT: Group = (UNDO, REDO, None, Action("Your name…", lambda session: session.user_name(ask=True), icon="user"))
VIEW: Group = (
    *(
        Action(
            name,
            partial(Session.show_workspace, name=name),
            f"Ctrl+{number}",
            needs=partial(Session.offers, workspace=name),
        )
        for number, name in enumerate(WORKSPACES, 1)
    ),
    None,
    Action("Light theme", partial(_use_theme, "light"), icon="sun"),
    Action("Dark theme", partial(_use_theme, "dark"), icon="moon"),
    Action("Theme of the system", partial(_use_theme, "system"), icon="desktop"),
)
SHORTCUTS = Action("Keyboard shortcuts", _show_shortcuts, "F1 ?", "keyboard")
HELP: Group = (SHORTCUTS,)
