"""The figure's colours, which match its drawing, and the marks that its moving parts are made of."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

SKIN, SKIN_SHADE, SKIN_LINE = QColor("#eab48f"), QColor("#d89a75"), QColor("#93573c")
PALM = QColor("#f5c9ab")
WOOL, WOOL_SHADE, WOOL_LINE = QColor("#2f7f93"), QColor("#25677b"), QColor("#174353")
COTTON = QColor("#f7f4ee")
LIP, MOUTH, TONGUE = QColor("#b5534f"), QColor("#5a2127"), QColor("#d9706e")
TRAIL = QColor("#ffb52e")
LINE = 0.3
"""The width of an outline, in centimetres."""


def pen(colour: QColor, width: float, *, round_ends: bool = True) -> QPen:
    cap = Qt.PenCapStyle.RoundCap if round_ends else Qt.PenCapStyle.FlatCap
    return QPen(colour, width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
