"""A user's hands on the window."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
LEFT = Qt.MouseButton.LeftButton


class Hands:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.curate = window.workspaces["Curate"]

    @property
    def focused(self):
        return (QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window).focusWidget()

    @property
    def phrase(self):
        return self.session.utterance.wording(self.session.gesture.word_ids)

    @property
    def texts(self):
        return [each.text for each in self.session.project.utterances()]

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            self.qtbot.keyClick(self.focused, key, modifier)
            QApplication.processEvents()

    def type(self, text):
        self.qtbot.keyClicks(self.focused, text)

    def come_back(self):
        """With no window manager, nothing gives the window the focus again when a dialog closes."""
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def word_point(self, line, word):
        row, top = self.curate.transcript.locate(self.session.project.utterance_ids()[line])
        return row.words[word].center() + QPointF(0, top)

    def click_word(self, line, word, *, double=False):
        click = self.qtbot.mouseDClick if double else self.qtbot.mouseClick
        click(self.curate.transcript.viewport(), LEFT, pos=self.word_point(line, word).toPoint())

    def drag(self, view, start, end):
        self.qtbot.mousePress(view.viewport(), LEFT, pos=start.toPoint())
        self.qtbot.mouseMove(view.viewport(), end.toPoint())
        self.qtbot.mouseRelease(view.viewport(), LEFT, pos=end.toPoint())

    def settle(self):
        """Wait until the selected utterance has its spoken times, so that its words stay where they are."""
        self.qtbot.waitUntil(lambda: self.session.player.times(self.session.utterance) is not None, timeout=60_000)
        self.qtbot.wait(150)

    def hits(self, kind):
        self.curate.timeline.viewport().repaint()
        selected = self.session.selection.utterance_id
        return [hit for hit in self.curate.timeline.hits if hit.kind == kind and hit.utterance_id == selected]
