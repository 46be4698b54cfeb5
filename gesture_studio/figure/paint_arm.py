"""Sleeves."""

from math import hypot

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from gesture_studio.figure import ink
from gesture_studio.figure.camera import Spot, seen
from gesture_studio.figure.skeleton import Arm

_SHOULDER, _ELBOW, _HEM, _CUFF = 5.0, 4.3, 3.45, 3.2
"""Radii."""
_HEM_AT, CUFF_AT = 0.78, 0.9
"""How far down the forearm the sleeve and the cuff end."""
_LIGHT = QPointF(0.62, -0.78)


class _Tube:
    """A tapering length of sleeve between two joints."""

    def __init__(self, start: Spot, end: Spot, start_radius: float, end_radius: float) -> None:
        self.start, self.end = QPointF(start.x, start.y), QPointF(end.x, end.y)
        self.radii = start_radius * start.scale, end_radius * end.scale
        self.length = hypot(end.x - start.x, end.y - start.y)
        self.along = (self.end - self.start) / self.length if self.length else QPointF(0, 1)
        self.across = QPointF(-self.along.y(), self.along.x())

    def outline(self, start_bulge: float, end_bulge: float, *, lit: bool = False, open_by: float = 0) -> QPainterPath:
        """The bulges round the ends: 1 is a half circle, and less than 0 is hollow.

        The lit part is a narrower tube toward the light. `open_by` leaves the start out, and that share of the sides.
        """
        first, last = self.radii
        start, end = self.start, self.end
        if lit:
            shift = self.across * (0.24 * QPointF.dotProduct(self.across, _LIGHT))
            start, end, first, last = start + shift * first, end + shift * last, 0.77 * first, 0.77 * last
        start, first = start + (end - start) * open_by, first + (last - first) * open_by
        wide, narrow = self.across * first, self.across * last
        middle, swell = (start + end) / 2, self.across * ((first + last) / 2 + 0.022 * self.length)
        ahead, behind = self.along * (4 / 3 * last * end_bulge), self.along * (4 / 3 * first * start_bulge)
        path = QPainterPath(start + wide)
        path.quadTo(middle + swell, end + narrow)
        path.cubicTo(end + narrow + ahead, end - narrow + ahead, end - narrow)
        path.quadTo(middle - swell, start - wide)
        if not open_by:
            path.cubicTo(start - wide - behind, start + wide - behind, start + wide)
        return path


def paint_upper_arm(painter: QPainter, arm: Arm) -> None:
    tube = _Tube(seen(arm.shoulder), seen(arm.elbow), _SHOULDER, _ELBOW)
    _outlined(painter, tube.outline(1, 1), ink.WOOL_SHADE, ink.WOOL_LINE, tube.outline(1, 1, open_by=0.01))
    painter.fillPath(tube.outline(1.25, 1, lit=True), ink.WOOL)


def paint_forearm(painter: QPainter, arm: Arm) -> None:
    bone = arm.wrist - arm.elbow
    elbow, hem, cuff = seen(arm.elbow), seen(arm.elbow + bone * _HEM_AT), seen(arm.elbow + bone * CUFF_AT)
    # The more a sleeve points at the viewer, the rounder its rims look.
    rim = -(cuff.depth - elbow.depth) / (abs(bone) * CUFF_AT)
    sleeve, band = _Tube(elbow, hem, _ELBOW, _HEM), _Tube(hem, cuff, _CUFF, _CUFF)
    _outlined(
        painter, sleeve.outline(0, abs(rim)), ink.WOOL_SHADE, ink.WOOL_LINE, sleeve.outline(0, abs(rim), open_by=0.12)
    )
    painter.fillPath(sleeve.outline(1, abs(rim), lit=True), ink.WOOL)
    shape = band.outline(abs(rim), abs(rim))
    _outlined(painter, shape, ink.COTTON, ink.WOOL_LINE, shape)


def _outlined(painter: QPainter, shape: QPainterPath, fill: QColor, line: QColor, edge: QPainterPath) -> None:
    painter.fillPath(shape, fill)
    painter.strokePath(edge, ink.pen(line, ink.LINE * 1.2))
