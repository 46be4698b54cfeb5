"""A pose, painted into any rectangle. It needs no window, and no application object."""

from math import hypot

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from gesture_studio.domain.repertoire import Intent
from gesture_studio.figure import ink
from gesture_studio.figure.artwork import artwork_for
from gesture_studio.figure.camera import Spot, seen
from gesture_studio.figure.paint_arm import paint_forearm, paint_upper_arm
from gesture_studio.figure.paint_hand import HandPicture
from gesture_studio.figure.paint_head import head_transform, paint_head
from gesture_studio.figure.performance import Performance
from gesture_studio.figure.skeleton import HIPS, Arm, Pose, Trail, Trunk, neck_and_shoulders

_VIEW = QRectF(-52, -77, 118, 99)
"""What is always in the picture."""
_HALO = QPointF(5, -30), 47.0
_BEHIND_TRUNK = -4.0


def paint_intent(painter: QPainter, rect: QRect | QRectF, intent: Intent | None, halo: QColor | None = None) -> None:
    """One picture of an intent: the end of its stroke, with the hands' trails."""
    paint_pose(painter, rect, Performance.alone(intent, variant=0).still(), halo)


def paint_pose(painter: QPainter, rect: QRect | QRectF, pose: Pose, halo: QColor | None = None) -> None:
    """The figure stands on the rectangle's lower edge, as large as fits, before a disc of the `halo` colour."""
    area = QRectF(rect)
    scale = min(area.width() / _VIEW.width(), area.height() / _VIEW.height())
    if scale <= 0:
        return
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(area.center().x(), area.bottom())
    painter.scale(scale, scale)
    painter.translate(-_VIEW.center().x(), -_VIEW.bottom())
    if halo:
        centre, radius = _HALO
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(halo)
        painter.drawEllipse(centre, radius, radius)
    near, far = pose.arms
    hands = sorted(((HandPicture(arm), arm) for arm in pose.arms), key=lambda each: each[0].depth)
    behind = [each for each in hands if each[1] is far and each[0].depth < _BEHIND_TRUNK]
    paint_upper_arm(painter, far)
    _paint_lower_arms(painter, behind, ())
    _paint_body(painter, pose)
    paint_upper_arm(painter, near)
    _paint_lower_arms(painter, [each for each in hands if each not in behind], pose.trails)
    painter.restore()


def _paint_body(painter: QPainter, pose: Pose) -> None:
    artwork, stage = artwork_for(painter), painter.transform()
    head = head_transform(seen(pose.neck), pose.face) * stage
    painter.setTransform(head)
    artwork.paint(painter, "hair")
    painter.setTransform(_AS_DRAWN * _trunk_frame(*(seen(arm.shoulder) for arm in pose.arms)) * stage)
    artwork.paint(painter, "trunk")
    painter.setTransform(head)
    paint_head(painter, artwork, pose.face, pose.mouth)
    painter.setTransform(stage)


def _trunk_frame(near: Spot, far: Spot) -> QTransform:
    """Takes the corners of a unit triangle to the hips and the shoulders, which pins the drawing to the joints."""
    hips = seen(HIPS)
    return QTransform(near.x - hips.x, near.y - hips.y, far.x - hips.x, far.y - hips.y, hips.x, hips.y)


_AS_DRAWN = _trunk_frame(*map(seen, neck_and_shoulders(Trunk())[1])).inverted()[0]


def _paint_lower_arms(painter: QPainter, hands: list[tuple[HandPicture, Arm]], trails: tuple[Trail, ...]) -> None:
    """The farther first, but for those of its fingers that reach round the nearer hand."""
    for _, arm in hands:
        paint_forearm(painter, arm)
    for trail in trails:
        _paint_trail(painter, trail)
    for hand, _ in hands:
        hand.paint_silhouette(painter)
        for part in hand.parts:
            part.paint(painter)


def _paint_trail(painter: QPainter, trail: Trail) -> None:
    """A ribbon that narrows to nothing at its oldest end."""
    spots = [seen(point) for point in trail.points]
    one_side, other_side = [], []
    for index, spot in enumerate(spots):
        before, after = spots[max(0, index - 1)], spots[min(len(spots) - 1, index + 1)]
        if length := hypot(after.x - before.x, after.y - before.y):
            half = 1.5 * spot.scale * (index / len(spots)) ** 0.6 / length
            x, y = (before.y - after.y) * half, (after.x - before.x) * half
            one_side.append(QPointF(spot.x + x, spot.y + y))
            other_side.append(QPointF(spot.x - x, spot.y - y))
    colour = QColor(ink.TRAIL)
    colour.setAlphaF(0.8 * trail.strength)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF(one_side + other_side[::-1]), Qt.FillRule.WindingFill)
