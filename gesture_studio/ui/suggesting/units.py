"""The editor of an utterance's ideational units."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit

from gesture_studio.domain.edits.units import set_units
from gesture_studio.domain.gesture import Unit, UnitMember
from gesture_studio.domain.repertoire import Location
from gesture_studio.domain.transcript import Utterance
from gesture_studio.domain.units import member_for, unit_flags
from gesture_studio.ui.dialogs import Form, drop_down, named, replace_content, scrolling
from gesture_studio.ui.session import Session
from gesture_studio.ui.widgets import EmptyView, button, column, icon_button, label, panel, row

_SCHEMAS = ("container", "path", "cycle", "balance", "contrast", "time line", "support", "link", "scale")
_PLACES = (("not set", None), *((place, place) for place in get_args(Location)))
_PLAYED = ("pending", "accepted")
_COLUMNS = ("From", "To", "Referent", "What the hands do", "Begins", "Ends", "Gesture there")
_ADVICE = "A unit groups phrases whose gestures build one image, such as a container that is set up and then filled."


class UnitsEditor(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Ideational units")
        assert session.utterance
        self._utterance = session.utterance
        self._stored = session.project.where(Unit, utterance_id=self._utterance.id)
        self._gestures = [each for each in session.project.gestures(self._utterance) if each.status in _PLAYED]
        self.cards: list[UnitCard] = []
        self._area = scrolling("Units")
        self.add = button("Add a unit", self._add_unit, "plus")
        sides = label("Left and right are the speaker's own.", "muted")
        sentence = label(self._utterance.text, wrap=True)
        self.lay_out(sentence, self._area, confirm="Save", aside=[self.add, sides], grows=self._area)
        self.resize(1060, 520)
        self._show(self._stored)

    def accept(self) -> None:
        units = self._units()
        if units == self._stored or self.session.apply(lambda project: set_units(project, self._utterance.id, units)):
            super().accept()

    def _units(self) -> list[Unit]:
        return [card.unit() for card in self.cards]

    def _show(self, units: list[Unit]) -> None:
        self.cards = [
            UnitCard(self._utterance, unit, self._explain, partial(self._reshape, index))
            for index, unit in enumerate(units)
        ]
        empty = EmptyView("brackets-curly", "No units yet", f"{_ADVICE} Add one, or find them in the Suggest menu.")
        replace_content(self._area, panel(column(*self.cards, None, spacing=10)) if units else empty)
        self._explain()

    def _add_unit(self) -> None:
        self._show([*self._units(), Unit(utterance_id=self._utterance.id, members=(self._next_member(),))])
        self.cards[-1].schema.setFocus()

    def _reshape(self, index: int, members: list[UnitMember], more: bool) -> None:
        """Give a unit other members, and perhaps a new one. With none left, it is removed."""
        units = self._units()
        members = [*members, self._next_member()] if more else members
        units[index : index + 1] = [units[index].edited(members=members)] if members else []
        self._show(units)
        (self.cards[index].rows[-1].first if members else self.add).setFocus()

    def _next_member(self) -> UnitMember:
        """On the selected words, or else on the first gesture that is in no unit."""
        units, words = self._units(), self.session.selection.words
        phrase = self._utterance.phrase(*words) if words else ()
        if phrase and all(member.word_ids != phrase for unit in units for member in unit.members):
            return UnitMember(word_ids=phrase)
        free = next((each for each in self._gestures if each.word_ids and not member_for(units, each)), None)
        if free is None:
            return UnitMember(word_ids=self._utterance.phrase(0, 0))
        return UnitMember(word_ids=free.word_ids, begin=free.begin, end=free.end)

    def _explain(self) -> None:
        units = self._units()
        homes = [(member_for(units, each), self.session.project.label(each)) for each in self._gestures]
        for card, unit in zip(self.cards, units, strict=True):
            card.flags.setText("\n".join(f"⚠ {flag}" for flag in unit_flags(unit)))
            for member_row, member in zip(card.rows, unit.members, strict=True):
                names = [name for home, name in homes if home and home[1] is member]
                member_row.gesture.setText(", ".join(names) or "none yet")


class UnitCard(QFrame):
    def __init__(
        self,
        utterance: Utterance,
        unit: Unit,
        edited: Callable[[], None],
        reshape: Callable[[list[UnitMember], bool], None],
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._unit, self._reshape = unit, reshape
        self.schema = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.schema.setAccessibleName("Image schema")
        self.schema.addItems(_SCHEMAS)
        self.schema.setEditText(unit.image_schema)
        self.schema.setMinimumWidth(180)
        self.schema.editTextChanged.connect(lambda: edited())
        self.rows = [MemberRow(utterance, member, edited) for member in unit.members]
        self.flags = label(role="warning", wrap=True)
        self.more = button("Add a phrase", lambda: reshape(list(self.unit().members), True), "plus")
        self.remove = icon_button("trash", "Remove this unit", lambda: reshape([], False))
        grid = QGridLayout()
        for at, title in enumerate(_COLUMNS):
            grid.addWidget(label(title, "muted"), 0, at)
        for index, each in enumerate(self.rows):
            remove = icon_button("x", "Remove this phrase", partial(self._drop, index))
            fields = (
                each.first,
                each.last,
                each.referent,
                each.description,
                each.begin,
                each.end,
                each.gesture,
                remove,
            )
            for at, field in enumerate(fields):
                grid.addWidget(field, index + 1, at)
        grid.setColumnStretch(2, 2)
        grid.setColumnStretch(3, 3)
        grid.setColumnMinimumWidth(6, 110)
        bottom = row(self.more, self.flags, spacing=14)
        bottom.setStretch(1, 1)
        top = row(label("Image schema", "heading"), self.schema, None, self.remove)
        self.setLayout(column(top, grid, bottom, margin=12))

    def unit(self) -> Unit:
        return self._unit.edited(
            image_schema=self.schema.currentText().strip(), members=[*map(MemberRow.member, self.rows)]
        )

    def _drop(self, index: int) -> None:
        self._reshape([each.member() for at, each in enumerate(self.rows) if at != index], False)


class MemberRow:
    def __init__(self, utterance: Utterance, member: UnitMember, edited: Callable[[], None]) -> None:
        self._utterance = utterance
        words = [(f"{index + 1}  {word.text}", index) for index, word in enumerate(utterance.words)]
        indices = utterance.indices(member.word_ids) or [0]
        self.first, self.last = drop_down("First word", words, indices[0]), drop_down("Last word", words, indices[-1])
        self.referent = named("Referent", QLineEdit(member.referent))
        self.description = named("What the hands do", QLineEdit(member.description))
        self.begin, self.end = drop_down("Begins", _PLACES, member.begin), drop_down("Ends", _PLACES, member.end)
        for field in (self.referent, self.description):
            field.setCursorPosition(0)
        for box in (self.first, self.last, self.begin, self.end):
            box.setMinimumContentsLength(8 if box in (self.first, self.last) else 5)
        self.gesture = label(role="muted", wrap=True)
        self.first.currentIndexChanged.connect(lambda at: self.last.setCurrentIndex(max(at, self.last.currentIndex())))
        self.last.currentIndexChanged.connect(lambda at: self.first.setCurrentIndex(min(at, self.first.currentIndex())))
        for box in (self.first, self.last, self.begin, self.end):
            box.currentIndexChanged.connect(lambda: edited())
        self.referent.textChanged.connect(lambda: edited())

    def member(self) -> UnitMember:
        return UnitMember(
            word_ids=self._utterance.phrase(self.first.currentIndex(), self.last.currentIndex()),
            referent=self.referent.text().strip(),
            description=self.description.text().strip(),
            begin=self.begin.currentData(),
            end=self.end.currentData(),
        )
