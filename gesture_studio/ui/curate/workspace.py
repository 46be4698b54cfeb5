"""The Curate workspace."""

from PySide6.QtWidgets import QWidget

from gesture_studio.ui.session import Session


class CurateWorkspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
