"""Hands: one silhouette, and inside it the palm and the parts of each finger, from the farthest to the nearest."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from gesture_studio.figure import ink
from gesture_studio.figure.camera import Spot, seen, toward_viewer
from gesture_studio.figure.paint_arm import CUFF_AT
from gesture_studio.figure.skeleton import Arm
from gesture_studio.figure.space import Vector, clamp

_WIDTHS = (2.55, 2.15, 2.2, 2.1, 1.9)
"""Of the thumb and the fingers."""
_TAPER = 0.92
_THICKNESS, _WRIST, _BALL = 2.7, 4.5, 3.5
_CREASE = 0.2
# In the hand's own frame: x toward the thumb, y out of the palm, z along the fingers.
_PALM = [
    Vector(x, 0, z)
    for x, z in ((1.2, 0.3), (2.9, 4.5), (3.05, 8.9), (1, 9.4), (-1.1, 9), (-2.85, 8.2), (-2.7, 3.6), (-1.2, 0.3))
]
_HOLLOW = [Vector(x, 1.0, z) for x, z in ((0.6, 2.6), (2.0, 5), (2.1, 7.6), (-1.9, 7.2), (-1.7, 3.2))]
_LIFE_LINE = [Vector(x, 1.3, z) for x, z in ((2.7, 6.6), (1.2, 5.6), (0.4, 4.0), (0.3, 2.4))]
_HEART_LINE = [Vector(x, 1.3, z) for x, z in ((1.4, 8.0), (-0.6, 7.0), (-2.8, 6.7))]


class Part(NamedTuple):
    depth: float
    paint: Callable[[QPainter], None]


class HandPicture:
    def __init__(self, arm: Arm) -> None:
        self._arm = arm
        centre = arm.facing.place(arm.wrist, Vector(0, 0, 6))
        spot = seen(centre)
        self.depth, self._scale = spot.depth, spot.scale
        self._view = toward_viewer(centre)
        self._palm_shows = arm.facing.palm.dot(self._view)
        self._digits = [[_point(seen(joint)) for joint in digit] for digit in arm.digits]
        self._palm = self._on_hand(_PALM)
        self._wrist = [
            _point(seen(arm.elbow + (arm.wrist - arm.elbow) * (CUFF_AT + 0.03))),
            *self._on_hand([Vector(0, 0, 0.8)]),
        ]
        self.parts = [Part(self.depth, self._paint_palm)]
        for index, joints in enumerate(arm.digits):
            # What lies on the viewer's side of the palm covers it, however the hand is tilted.
            for inner, middle in ((True, (joints[0] + joints[1]) * 0.5), (False, (joints[2] + joints[3]) * 0.5)):
                offset = middle - centre
                lift = offset.dot(arm.facing.palm) * self._palm_shows + offset.dot(
                    arm.facing.thumb
                ) * arm.facing.thumb.dot(self._view) * (1 - abs(self._palm_shows))
                self.parts.append(
                    Part(self.depth + lift, partial(self._paint_root if inner else self._paint_tip, index))
                )
        self.parts.sort(key=lambda part: part.depth)

    def paint_silhouette(self, painter: QPainter) -> None:
        edge = 2 * ink.LINE
        self._line(painter, self._wrist, ink.SKIN_LINE, _WRIST + edge)
        self._line(painter, [*self._palm, self._palm[0]], ink.SKIN_LINE, _THICKNESS + edge)
        self._line(painter, self._digits[0][:2], ink.SKIN_LINE, _BALL + edge)
        for points, width in zip(self._digits, _WIDTHS, strict=True):
            self._line(painter, points, ink.SKIN_LINE, width * _TAPER + edge)
        self._line(painter, self._wrist, ink.SKIN, _WRIST)

    def _paint_palm(self, painter: QPainter) -> None:
        self._patch(painter, self._palm, ink.SKIN, _THICKNESS)
        if self._palm_shows > 0.1:
            painter.setOpacity(clamp(2.5 * (self._palm_shows - 0.1), 0, 1))
            self._patch(painter, self._on_hand(_HOLLOW), ink.PALM, 2.4)
            for crease in (_LIFE_LINE, _HEART_LINE):
                self._line(painter, self._on_hand(crease), ink.SKIN_SHADE, 0.28)
            painter.setOpacity(1)

    def _paint_root(self, index: int, painter: QPainter) -> None:
        root, joint = self._digits[index][:2]
        if index:
            sides = [root + (joint - root) * 0.25, joint]
            self._line(painter, sides, ink.SKIN_LINE, _WIDTHS[index] + 2 * _CREASE, Qt.PenCapStyle.FlatCap)
        self._line(painter, [root, joint], ink.SKIN, _WIDTHS[index] if index else _BALL)

    def _paint_tip(self, index: int, painter: QPainter) -> None:
        _, joint, last, tip = self._digits[index]
        width = _WIDTHS[index] * _TAPER
        self._line(painter, [joint + (last - joint) * 0.3, last, tip], ink.SKIN_LINE, width + 2 * _CREASE)
        self._line(painter, [joint, last, tip], ink.SKIN, width)

    def _on_hand(self, points: list[Vector]) -> list[QPointF]:
        return [_point(seen(self._arm.facing.place(self._arm.wrist, point))) for point in points]

    def _line(
        self,
        painter: QPainter,
        points: list[QPointF],
        colour: QColor,
        width: float,
        cap: Qt.PenCapStyle = Qt.PenCapStyle.RoundCap,
    ) -> None:
        painter.setPen(ink.pen(colour, width * self._scale, cap))
        painter.drawPolyline(points)

    def _patch(self, painter: QPainter, points: list[QPointF], colour: QColor, rounding: float) -> None:
        painter.setPen(ink.pen(colour, rounding * self._scale))
        painter.setBrush(colour)
        painter.drawPolygon(points)


def _point(spot: Spot) -> QPointF:
    return QPointF(spot.x, spot.y)
