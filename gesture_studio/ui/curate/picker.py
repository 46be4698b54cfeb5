"""Finding an intent by typing."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from gesture_studio.domain.repertoire import Intent
from gesture_studio.ui import theme
from gesture_studio.ui.widgets import column, tip


def keyed(intents: Sequence[Intent]) -> dict[str, Intent]:
    """The intent for each of the keys 1 to 9. Keys that no intent has claimed go to the first that have none."""
    claimed = {intent.key: intent for intent in reversed(intents) if intent.key}
    free = (key for key in "123456789" if key not in claimed)
    return claimed | dict(zip(free, (intent for intent in intents if not intent.key), strict=False))


class IntentPicker(QFrame):
    def __init__(self, parent: QWidget, intents: Sequence[Intent], chosen: Callable[[Intent], object]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "card")
        self._intents, self._chosen, self._keyed = intents, chosen, keyed(intents)
        self._listed: list[Intent] = []
        self.query = QLineEdit(placeholderText="Type an intent's name, or press its number")
        self.query.setAccessibleName("Intent")
        self.query.installEventFilter(self)
        self.list = QListWidget()
        self.list.setAccessibleName("Intents")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.query, self.list, spacing=6, margin=6))
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._choose_current)
        self.list.itemClicked.connect(self._choose_current)
        self.resize(330, 300)
        self._filter("")

    def open_at(self, point: QPoint) -> None:
        screen = self.screen().availableGeometry()
        self.move(min(point.x(), screen.right() - self.width()), min(point.y(), screen.bottom() - self.height()))
        self.show()
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
                return QCoreApplication.sendEvent(self.list, event)
            if not self.query.text() and event.text() in self._keyed:
                self._choose(self._keyed[event.text()])
                return True
        return False

    def _filter(self, query: str) -> None:
        wanted = query.casefold().strip()
        keys = {intent.id: key for key, intent in self._keyed.items()}
        matches = [each for each in self._intents if wanted in f"{each.name} {each.description}".casefold()]
        self._listed = sorted(
            matches, key=lambda each: (not each.name.casefold().startswith(wanted), wanted not in each.name.casefold())
        )
        self.list.clear()
        for intent in self._listed:
            key = f"   {keys[intent.id]}" if intent.id in keys else ""
            item = QListWidgetItem(theme.icon("circle-fill", intent.colour), intent.name + key, self.list)
            item.setToolTip(tip(intent.description))
        self.list.setCurrentRow(0)

    def _choose_current(self) -> None:
        if self._listed:
            self._choose(self._listed[self.list.currentRow()])

    def _choose(self, intent: Intent) -> None:
        self.close()
        self._chosen(intent)
