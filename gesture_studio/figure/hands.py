"""A hand's shapes, and where its joints are."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, cos, radians, sin
from typing import NamedTuple

from gesture_studio.figure.space import Vector, swung

SIZE = 0.93
"""Centimetres to a unit of the hand's own frame."""
PALM_CENTRE = 6.0 * SIZE
"""How far it is from the wrist."""

# In the hand's own frame: x toward the thumb, y out of the palm, z along the fingers.
_KNUCKLES = (Vector(3.3, 0, 9.5), Vector(1.1, 0, 9.9), Vector(-1.1, 0, 9.5), Vector(-3.15, 0, 8.7))
_FINGER_BONES = ((4.2, 2.6, 2.0), (4.5, 2.9, 2.1), (4.2, 2.7, 2.0), (3.4, 2.0, 1.8))
_FAN = (0.75, 0.1, -0.55, -1.35)
_THUMB_ROOT = Vector(1.7, 0.5, 2.0)
_THUMB_BONES = (4.2, 3.2, 2.5)

_Bend = tuple[float, float]
_Direction = tuple[float, float, float]


def _shape(fingers: Sequence[_Bend], spread: float, thumb: Sequence[_Direction], roll: float = 0) -> tuple[float, ...]:
    """Degrees at each finger's first two joints, degrees between fingers, and the way each bone of the thumb points.

    `roll` turns the first finger's bend toward the thumb, so that a ring made of the two shows from most sides.
    """
    return (*(angle for bend in fingers for angle in bend), spread, *(part for bone in thumb for part in bone), roll)


_STRAIGHT, _CURLED = (0, 3), (82, 100)
_THUMB_OUT = ((0.8, 0.15, 0.6), (0.75, 0.1, 0.65), (0.9, 0, 0.45))
_THUMB_ACROSS = ((0.55, 0.55, 0.65), (0, 0.65, 0.75), (-0.85, 0.3, 0.45))
SHAPES = {
    "open": _shape([(0, 6), (3, 8), (5, 9), (5, 10)], 15, _THUMB_OUT),
    "cupped": _shape(
        [(22, 32), (25, 34), (27, 35), (28, 35)], 3, ((0.7, 0.3, 0.65), (0.4, 0.4, 0.8), (0.1, 0.5, 0.85))
    ),
    "flat": _shape([_STRAIGHT] * 4, 0, ((0.65, 0.1, 0.75), (0.35, 0, 0.95), (0.2, 0, 1))),
    "fist": _shape([_CURLED] * 4, 0, _THUMB_ACROSS),
    "point": _shape([_STRAIGHT, _CURLED, _CURLED, _CURLED], 3, _THUMB_ACROSS),
    "pinch": _shape(
        [(32, 62), (6, 20), (-2, 14), (-10, 10)], 11, ((0.68, 0.45, 0.58), (0.62, 0.45, 0.65), (0.3, 0.2, 0.93)), 45
    ),
    "relaxed": _shape(
        [(10, 16), (16, 22), (21, 26), (25, 28)], 5, ((0.6, 0.35, 0.7), (0.35, 0.3, 0.9), (0.2, 0.3, 0.9))
    ),
    "gap": _shape(
        [(40, 38), _CURLED, _CURLED, _CURLED], 0, ((0.62, 0.42, 0.66), (0.64, 0.46, 0.6), (0.7, 0.58, 0.42)), 45
    ),
    "thumb": _shape([_CURLED] * 4, 0, ((0.75, 0.2, 0.65), (0.95, 0.05, 0.3), (1, 0, 0))),
    "two": _shape([_STRAIGHT, _STRAIGHT, _CURLED, _CURLED], 18, _THUMB_ACROSS),
    "three": _shape([_STRAIGHT, _STRAIGHT, _STRAIGHT, _CURLED], 16, _THUMB_ACROSS),
    "laced": _shape([(14, 30)] * 4, 13, ((0.65, 0.2, 0.7), (0.4, 0.4, 0.8), (0.1, 0.7, 0.7))),
}


class Frame(NamedTuple):
    """The ways that a hand faces."""

    thumb: Vector
    palm: Vector
    fingers: Vector

    def place(self, origin: Vector, point: Vector) -> Vector:
        (a, b, c), x, y, z = self, point.x * SIZE, point.y * SIZE, point.z * SIZE
        return Vector(
            origin.x + a.x * x + b.x * y + c.x * z,
            origin.y + a.y * x + b.y * y + c.y * z,
            origin.z + a.z * x + b.z * y + c.z * z,
        )


_UP, _IN = Vector(0, 1, 0), Vector(-1, 0, 0)


def attitude(fingers: Vector, palm: Vector) -> tuple[float, float, float]:
    """A hand's facing as three numbers that can be blended: two for the wrist's swing, one for the forearm's twist.

    Blending them turns a palm from down to up by way of inward, as a forearm does.
    """
    ahead = fingers.unit()
    twist = atan2(palm.dot(swung(_UP, ahead)), palm.dot(swung(_IN, ahead)))
    return ahead.x / (1 + ahead.z), ahead.y / (1 + ahead.z), twist


def pointing(across: float, up: float) -> Vector:
    """The way that the fingers point, from the first two numbers of an attitude."""
    scale = 2 / (1 + across * across + up * up)
    return Vector(across * scale, up * scale, scale - 1)


def frame(across: float, up: float, twist: float) -> Frame:
    ahead = pointing(across, up)
    thumb, palm = Vector(sin(twist), cos(twist), 0), Vector(-cos(twist), sin(twist), 0)
    return Frame(swung(thumb, ahead), swung(palm, ahead), ahead)


@lru_cache(maxsize=64)
def digits(shape: tuple[float, ...]) -> tuple[tuple[Vector, ...], ...]:
    """Four joints each for the thumb and the fingers, from root to tip, in the hand's own frame."""
    thumb = [_THUMB_ROOT]
    for index, length in enumerate(_THUMB_BONES):
        thumb.append(thumb[-1] + Vector(*shape[9 + 3 * index : 12 + 3 * index]).unit() * length)
    chains = [tuple(thumb)]
    for index, (knuckle, bones, fan) in enumerate(zip(_KNUCKLES, _FINGER_BONES, _FAN, strict=True)):
        first, second, aside = radians(shape[2 * index]), radians(shape[2 * index + 1]), radians(shape[8] * fan)
        roll = 0.0 if index else radians(shape[-1])
        joints = [knuckle]
        for length, bend in zip(bones, (first, first + second, first + 1.65 * second), strict=True):
            way = Vector(sin(aside) * cos(bend) + sin(roll) * sin(bend), cos(roll) * sin(bend), cos(aside) * cos(bend))
            joints.append(joints[-1] + way.unit() * length)
        chains.append(tuple(joints))
    return tuple(chains)
