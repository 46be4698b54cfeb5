"""Colours, fonts and icons, in a light and a dark theme."""

import json
from dataclasses import dataclass, fields
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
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
_ICON_GREY = "#7b8496"
"""It shows in both themes."""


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


def canvas(width: int, height: int, ratio: float, fill: QColor | None = None) -> QPixmap:
    """A picture to paint on, for a screen with `ratio` of its pixels to one of ours. By default it is transparent."""
    made = QPixmap(QSize(width, height) * ratio)
    made.setDevicePixelRatio(ratio)
    made.fill(fill or Qt.GlobalColor.transparent)
    return made


@cache
def icon(name: str, colour: str = _ICON_GREY) -> QIcon:
    """A Phosphor icon by name, such as "check" or "play-fill", for a button or a menu."""
    made = QIcon()
    for mode, shade in ((QIcon.Mode.Normal, QColor(colour)), (QIcon.Mode.Disabled, tinted(colour, 0.35))):
        made.addPixmap(picture(name, 16, shade.name(QColor.NameFormat.HexArgb)), mode)
    return made


@cache
def picture(name: str, size: int, colour: str = _ICON_GREY) -> QPixmap:
    """An icon at any size, as sharp as the sharpest screen."""
    family, codes = _phosphor()
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    made = canvas(size, size, ratio)
    glyphs = QFont(family)
    glyphs.setPixelSize(size)
    glyphs.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    with QPainter(made) as painter:
        painter.setFont(glyphs)
        painter.setPen(QColor(colour))
        painter.drawText(0, 0, size, size, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return made


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """Read from QtAwesome's files, because importing it loads a dozen fonts and takes a third of the window's start."""
    fonts = Path(str(distribution("qtawesome").locate_file("qtawesome/fonts")))
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor*.ttf"))))
    codes = json.loads(next(fonts.glob("phosphor-charmap*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], codes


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
