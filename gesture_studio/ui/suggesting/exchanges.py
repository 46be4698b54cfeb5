"""Exactly what was sent to a model, and what came back."""

import json
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit

from gesture_studio.domain.run import Reply, Run
from gesture_studio.domain.transcript import Utterance
from gesture_studio.ui import theme
from gesture_studio.ui.dialogs import Form, named
from gesture_studio.ui.session import Session
from gesture_studio.ui.widgets import EmptyView, column, label, panel, row, set_role


def for_selected(session: Session) -> "Exchanges":
    """The requests about the selected utterance, latest first."""
    project = session.project
    replies = project.replies(session.utterance) if session.utterance else []
    pairs = [(project.get(Run, reply.run_id), reply) for reply in replies if reply.sent]
    return Exchanges(session, sorted(pairs, key=lambda pair: pair[0].started, reverse=True))


def run_caption(run: Run) -> str:
    task = {"gestures": "Gestures", "themes": "Theme and rheme", "units": "Ideational units"}[run.task]
    return f"{task}, {run.started.astimezone():%d %b %H:%M}"


class Exchanges(Form):
    def __init__(self, session: Session, pairs: Sequence[tuple[Run, Reply]]) -> None:
        super().__init__(session, "What was sent and came back")
        self._pairs = pairs
        self.resize(1100, 620)
        if not pairs:
            advice = "No model has been asked about this utterance. The built-in selector sends nothing anywhere."
            self.lay_out(empty := EmptyView("chats", "Nothing was sent", advice), grows=empty)
            return
        self.requests = named("Requests", QListWidget())
        self.requests.setIconSize(QSize(16, 16))
        self.requests.setFixedWidth(250)
        self.requests.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        one_run = len({run.id for run, _ in pairs}) == 1 and len(pairs) > 1
        self.requests.setWordWrap(not one_run)
        self.requests.setUniformItemSizes(one_run)
        ids = [reply.utterance_id for _, reply in pairs]
        texts = dict(session.project.values(Utterance, "id", "text", id=ids)) if one_run else {}
        for run, reply in pairs:
            name = (
                texts.get(reply.utterance_id, "A deleted utterance") if one_run else f"{run.title}\n{run_caption(run)}"
            )
            self.requests.addItem(QListWidgetItem(theme.icon("warning" if reply.error else "check"), name))
        self.sent = named("Sent", QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.received = named("Came back", QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.received.setPlaceholderText("Nothing came back.")
        self.verdict, self.facts = label(wrap=True), label(role="muted", wrap=True)
        panes = row(
            self.requests,
            column(label("Sent", "heading"), self.sent),
            column(label("Came back", "heading"), self.verdict, self.received, self.facts),
            spacing=12,
        )
        panes.setStretch(1, 3)
        panes.setStretch(2, 2)
        self.lay_out(body := panel(panes), grows=body)
        self.requests.currentRowChanged.connect(self._show)
        self.requests.setCurrentRow(0)

    def _show(self, index: int) -> None:
        run, reply = self._pairs[index]
        parameters = json.dumps(reply.parameters, ensure_ascii=False)
        self.sent.clear()
        cursor, heading = QTextCursor(self.sent.document()), QTextCharFormat()
        heading.setFont(theme.font(bold=True))
        heading.setForeground(theme.colours().accent)
        for name, text in (*((each.role, each.content) for each in reply.sent), ("parameters", parameters)):
            cursor.insertText(f"{name}\n", heading)
            cursor.insertText(f"{text}\n\n", QTextCharFormat())
        self.sent.moveCursor(QTextCursor.MoveOperation.Start)
        self.received.setPlainText(reply.received)
        self.verdict.setText(f"Failed. {reply.error}" if reply.error else reply.notice)
        self.verdict.setVisible(bool(self.verdict.text()))
        set_role(self.verdict, "error" if reply.error else "warning")
        facts = [
            f"{run.title} at {run.settings.get('server', 'an unknown server')}",
            reply.latency is not None and f"{reply.latency:.2f} s",
            reply.prompt_tokens is not None
            and f"{reply.prompt_tokens:,} tokens in, {reply.completion_tokens or 0:,} out",
        ]
        self.facts.setText(" · ".join(fact for fact in facts if fact) + (f"\n{run.notice}" if run.notice else ""))
