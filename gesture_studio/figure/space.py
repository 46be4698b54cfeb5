"""Gesture space, in centimetres from the waist: x to the speaker's right, y up, z forward.

One arm's own space has x outward instead, so that the same numbers serve both arms.
"""

from dataclasses import dataclass
from math import sqrt


@dataclass(slots=True)
class Vector:
    x: float
    y: float
    z: float

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __abs__(self) -> float:
        return sqrt(self.dot(self))

    def dot(self, other: "Vector") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def unit(self) -> "Vector":
        return self * (1 / abs(self))

    def sided(self, side: int) -> "Vector":
        """From an arm's own space to gesture space, or back."""
        return Vector(self.x * side, self.y, self.z)


RIGHT, LEFT = 1, -1
SIDES = (RIGHT, LEFT)


def swung(vector: Vector, direction: Vector) -> Vector:
    """A vector square to forward, after the shortest turn that takes forward to a direction.

    It is smooth for every direction but straight back, where neither arms nor fingers point.
    """
    return vector - Vector(direction.x, direction.y, direction.z + 1) * (vector.dot(direction) / (1 + direction.z))


def clamp(value: float, least: float, most: float) -> float:
    return max(least, min(most, value))
