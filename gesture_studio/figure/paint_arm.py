"""Sleeves. An outline is painted under its fill, so that parts that meet have one edge between them."""

from math import hypot, sqrt

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath

from gesture_studio.figure import ink
from gesture_studio.figure.camera import Spot, seen
from gesture_studio.figure.skeleton import FOREARM, Arm

_SHOULDER, _ELBOW, _HEM, _CUFF, _WRIST = 4.7, 4.1, 3.3, 2.85, 2.1
"""Radii."""
_HEM_AT, _CUFF_AT = 0.79, 0.9
"""How far down the forearm the sleeve and the cuff end."""
_ARMPIT = 6.5
_LIGHT = QPointF(0.62, -0.78)
_WOOL_EDGE = ink.pen(ink.WOOL_LINE, 2.3 * ink.LINE)
_Curve = tuple[QPointF, QPointF, QPointF]
"""A quadratic's start, control point and end."""


def _shortened(curve: _Curve, share: float) -> _Curve:
    start, control, end = curve
    share = min(1.0, share)
    early, late = start + (control - start) * share, control + (end - control) * share
    return early + (late - early) * share, late, end


class _Tube:
    """A tapering length of sleeve between two joints, which swells a little in the middle."""

    def __init__(self, start: Spot, end: Spot, start_radius: float, end_radius: float) -> None:
        self._start, self._end = QPointF(start.x, start.y), QPointF(end.x, end.y)
        self._radii = start_radius * start.scale, end_radius * end.scale
        self.length = max(1e-6, hypot(end.x - start.x, end.y - start.y))
        self.along = (self._end - self._start) / self.length
        self.across = QPointF(-self.along.y(), self.along.x())
        self._one, self._other = self._side(1), self._side(-1)

    def shape(self, start_bulge: float = 1, end_bulge: float = 1) -> QPainterPath:
        """A bulge rounds an end: 1 is a half circle."""
        path = self._round_end(self._one, self._other, end_bulge)
        behind = self.along * (4 / 3 * self._radii[0] * start_bulge)
        path.cubicTo(self._other[0] - behind, self._one[0] - behind, self._one[0])
        return path

    def edge(self, one_gap: float, other_gap: float, end_bulge: float = 1) -> QPainterPath:
        """Down one side, round the end and up the other, each side less so many centimetres at the start."""
        one, other = _shortened(self._one, one_gap / self.length), _shortened(self._other, other_gap / self.length)
        return self._round_end(one, other, end_bulge)

    def shade(self) -> QPainterPath:
        """A sliver along the side that is away from the light."""
        lit = QPointF.dotProduct(self.across, _LIGHT)
        start, control, end = self._other if lit > 0 else self._one
        inward = self.across * (lit * 0.8 * self._radii[1] * min(1, self.length / 12))
        path = QPainterPath(start)
        path.quadTo(control, end)
        path.cubicTo(end + (start - end) * 0.1 + inward, start + (end - start) * 0.2 + inward, start)
        return path

    def _round_end(self, one: _Curve, other: _Curve, bulge: float) -> QPainterPath:
        ahead = self.along * (4 / 3 * self._radii[1] * bulge)
        path = QPainterPath(one[0])
        path.quadTo(one[1], one[2])
        path.cubicTo(one[2] + ahead, other[2] + ahead, other[2])
        path.quadTo(other[1], other[0])
        return path

    def _side(self, way: int) -> _Curve:
        start, end = (
            self._start + self.across * (way * self._radii[0]),
            self._end + self.across * (way * self._radii[1]),
        )
        return start, (start + end) / 2 + self.across * (way * 0.03 * self.length), end


class Sleeve:
    def __init__(self, arm: Arm) -> None:
        bone = arm.wrist - arm.elbow
        elbow, wrist = seen(arm.elbow), seen(arm.wrist)
        hem, cuff = seen(arm.elbow + bone * _HEM_AT), seen(arm.elbow + bone * _CUFF_AT)
        self._upper, self._lower = _Tube(seen(arm.shoulder), elbow, _SHOULDER, _ELBOW), _Tube(elbow, hem, _ELBOW, _HEM)
        self._cuff, self._wrist = _Tube(hem, cuff, _CUFF, _CUFF), _Tube(cuff, wrist, _WRIST, _WRIST)
        self._upper_shape = self._upper.shape()
        self.leads_left = wrist.x < elbow.x
        self._rim = abs(wrist.depth - elbow.depth) / FOREARM
        """The more a sleeve points at the viewer, the rounder its rims look."""

    def paint_outline(self, painter: QPainter) -> None:
        """It goes behind the trunk, where the shoulder shows only beyond the trunk's own edge."""
        painter.strokePath(self._upper_shape, _WOOL_EDGE)

    def paint_upper_arm(self, painter: QPainter, *, over_trunk: bool) -> None:
        if over_trunk:
            painter.strokePath(self._upper.edge(_ARMPIT, _ARMPIT), _WOOL_EDGE)
        painter.fillPath(self._upper_shape, ink.WOOL)
        painter.fillPath(self._upper.shade(), ink.WOOL_SHADE)

    def paint_forearm(self, painter: QPainter) -> None:
        # Inside the bend, the edge starts where the forearm leaves the upper arm, or makes a crease if it is folded.
        straight = QPointF.dotProduct(self._upper.along, self._lower.along)
        crook = _ELBOW * min(0.8, sqrt(max(0, 1 - straight) / max(1e-6, 1 + straight)))
        bends_one_way = QPointF.dotProduct(self._upper.along, self._lower.across) < 0
        gaps = (crook, 0) if bends_one_way else (0, crook)
        painter.strokePath(self._lower.edge(*gaps, self._rim), _WOOL_EDGE)
        painter.fillPath(self._lower.shape(1, self._rim), ink.WOOL)
        painter.fillPath(self._lower.shade(), ink.WOOL_SHADE)
        cuff = self._cuff.shape(self._rim, self._rim)
        painter.strokePath(cuff, _WOOL_EDGE)
        painter.fillPath(cuff, ink.COTTON)

    @property
    def wrist(self) -> QPainterPath:
        """The skin between the cuff and the hand."""
        return self._wrist.shape(self._rim, 1)
