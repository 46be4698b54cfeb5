"""The three-quarter view. The picture is measured in centimetres too, from the waist, with y downward."""

from math import cos, radians, sin
from typing import NamedTuple

from gesture_studio.figure.space import Vector

_TURN = radians(28)
_SIN, _COS = sin(_TURN), cos(_TURN)
_DISTANCE, _EYE_LEVEL = 250.0, 64.0
_CAMERA = Vector(_DISTANCE * _SIN, _EYE_LEVEL, _DISTANCE * _COS)


class Spot(NamedTuple):
    """Where a point is in the picture."""

    x: float
    y: float
    depth: float
    """More is nearer."""
    scale: float


def seen(point: Vector) -> Spot:
    depth = point.x * _SIN + point.z * _COS
    scale = _DISTANCE / (_DISTANCE - depth)
    return Spot((point.z * _SIN - point.x * _COS) * scale, (_EYE_LEVEL - point.y) * scale - _EYE_LEVEL, depth, scale)


def toward_viewer(point: Vector) -> Vector:
    return (_CAMERA - point).unit()
