"""Colours, fonts and icons, in a light and a dark theme."""

from dataclasses import dataclass, fields
from functools import cache
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from gesture_studio.files import shipped


@dataclass(frozen=True)
class Colours:
    window: QColor
    """Behind bars and side panels."""
    surface: QColor
    """Behind content."""
    raised: QColor
    """Buttons, chips and hovered rows."""
    line: QColor
    text: QColor
    muted: QColor
    accent: QColor
    on_accent: QColor
    selected: QColor
    good: QColor
    warning: QColor
    bad: QColor
    dark: bool


def _colours(names: str, *, dark: bool) -> Colours:
    shades = {field.name: QColor(name) for field, name in zip(fields(Colours), names.split(), strict=False)}
    return Colours(**shades, dark=dark)


_LIGHT = _colours(
    "#f4f5f8 #ffffff #eaecf1 #d9dde5 #1c2230 #5f6879 #3563e0 #ffffff #e6edfd #17804f #9a6200 #c53434", dark=False
)
_DARK = _colours(
    "#1d2027 #15171c #2a2e38 #343946 #e6e9f0 #9aa3b5 #6d95ff #0e1220 #222d4a #4cc58a #e5b04c #f47c7c", dark=True
)
_current = _LIGHT


def colours() -> Colours:
    """Ask at each paint, since the theme can change."""
    return _current


def tinted(colour: QColor | str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


def legible(colour: str) -> QColor:
    """An intent's colour, shifted so that text in it can be read on this theme's surface."""
    shade = QColor(colour).toHsl()
    lightness = max(shade.lightnessF(), 0.68) if _current.dark else min(shade.lightnessF(), 0.33)
    return QColor.fromHslF(shade.hslHueF(), shade.hslSaturationF(), lightness)


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled


@cache
def icon(name: str, colour: str = "#7b8496") -> QIcon:
    """A Phosphor icon by name, such as "check" or "play-fill". The default grey shows in both themes."""
    found: QIcon = qtawesome.icon(f"ph.{name}", color=colour, color_disabled=tinted(colour, 0.35))
    return found


def apply_theme(name: str) -> None:
    """Use "light", "dark" or "system"."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = shades = _DARK if name == "dark" or (name == "system" and system_is_dark) else _LIGHT
    if not application.styleSheet():
        application.setStyle("Fusion")
        base = application.font()
        base.setFamilies(["Inter", base.family()])
        base.setPointSizeF(max(base.pointSizeF(), 9.75))
        application.setFont(base)
    role = QPalette.ColorRole
    palette = QPalette(shades.raised, shades.window)
    for colour, roles in (
        (shades.surface, (role.Base, role.ToolTipBase)),
        (shades.window, (role.AlternateBase,)),
        (shades.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (tinted(shades.muted, 0.7), (role.PlaceholderText,)),
        (shades.accent, (role.Highlight, role.Accent, role.Link)),
        (shades.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tinted(shades.muted, 0.6))
    application.setPalette(palette)
    folder = shipped("resources") / "window"
    names = {name: colour.name() for name, colour in vars(shades).items() if isinstance(colour, QColor)}
    sheet = Template((folder / "style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(names, folder=folder.as_posix()))
