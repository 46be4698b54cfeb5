"""How a gesture looks wherever it is shown. Its state is told by shape and sign as well as by colour."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from gesture_studio.domain.gesture import Gesture
from gesture_studio.domain.project import Project
from gesture_studio.domain.repertoire import Intent
from gesture_studio.domain.schedule import Schedule
from gesture_studio.ui import theme

_SIGNS = {"pending": "?", "accepted": "✓", "rejected": "✕", None: "◉"}
_NO_INTENT = "#7f8c9a"


@dataclass(frozen=True)
class Chip:
    gesture: Gesture
    name: str
    colour: str
    lost: str
    """Why it is not played, if it is not."""

    @classmethod
    def of(cls, project: Project, gesture: Gesture, schedule: Schedule | None) -> "Chip":
        intent = project.find(Intent, gesture.intent_id)
        name = intent.name if intent else f"“{gesture.label}”" if gesture.label else "Unlabelled"
        lost = next(
            (each.reason for each in (schedule.dropped if schedule else ()) if each.gesture.id == gesture.id), ""
        )
        return cls(gesture, name, intent.colour if intent else _NO_INTENT, lost)

    @property
    def text(self) -> str:
        name = self.name if len(self.name) <= 32 else self.name[:31] + "…"
        return f"{'⚠ ' if self.lost else ''}{name} {_SIGNS[self.gesture.status]}"

    @property
    def description(self) -> str:
        return f"{self.name}, {self.gesture.status or 'observed'}" + (f". Not played: {self.lost}" if self.lost else "")

    @property
    def quiet(self) -> bool:
        return self.gesture.status == "rejected" or (bool(self.lost) and self.gesture.status == "pending")

    def pen(self, width: float) -> QPen:
        colour = theme.tinted(theme.colours().muted, 0.5) if self.quiet else QColor(self.colour)
        style = Qt.PenStyle.DashLine if self.gesture.status == "pending" else Qt.PenStyle.SolidLine
        return QPen(colour, width, style, Qt.PenCapStyle.FlatCap)

    def paint(self, painter: QPainter, rect: QRectF, font: QFont, *, selected: bool) -> None:
        shades, status = theme.colours(), self.gesture.status
        radius = 2.0 if status is None else 6.0
        if selected:
            painter.setPen(QPen(shades.text, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.adjusted(-2, -2, 2, 2), radius + 2, radius + 2)
        painter.setPen(self.pen(1))
        painter.setBrush(theme.tinted(self.colour, 0 if self.quiet else 0.3 if status == "accepted" else 0.08))
        painter.drawRoundedRect(rect, radius, radius)
        font.setStrikeOut(status == "rejected")
        painter.setFont(font)
        font.setStrikeOut(False)
        loses = self.lost and status == "accepted"
        painter.setPen(shades.bad if loses else shades.muted if self.quiet else theme.legible(self.colour))
        text = painter.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideMiddle, int(rect.width()) - 4)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)


def first_free(rows: list[float], left: float, right: float) -> int:
    """Put a span in the first row that has room for it. `rows` holds where each is filled up to."""
    index = next((index for index, filled in enumerate(rows) if filled <= left), len(rows))
    rows[index : index + 1] = [right]
    return index
