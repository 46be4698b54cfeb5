"""Times that a person sets by hand: when the real speaker gestured, and where a word begins and ends."""

from gesture_studio.domain.change import Change
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.gesture import Gesture, Observation
from gesture_studio.domain.placing import placed, utterance_spans
from gesture_studio.domain.project import Project
from gesture_studio.domain.repertoire import Speaker
from gesture_studio.domain.timing import word_times
from gesture_studio.domain.transcript import Span, Utterance

SHORTEST = 0.03
"""Seconds: about one frame of video."""


def observe(
    project: Project, gesture_id: str, transcript_id: str, speaker_id: str, span: Span, annotator: str
) -> Change:
    """Add a gesture of the real speaker's, with no intent yet. Its utterance then counts as annotated."""
    if span.end - span.start < SHORTEST:
        raise UserError("A gesture needs some length. Let the playhead move between its beginning and its end.")
    utterance = _spoken_during(project, transcript_id, span)
    gesture = Gesture(
        id=gesture_id,
        transcript_id=transcript_id,
        utterance_id=None,
        speaker_id=utterance.speaker_id if utterance else speaker_id,
        origin="observed",
        status=None,
        observation=Observation(start=round(span.start, 3), end=round(span.end, 3), annotator=annotator),
    )
    marked = [utterance.edited(annotated=True)] if utterance else []
    return Change.of("Mark the speaker's gesture", project, [placed(gesture, utterance), *marked])


def retime(project: Project, gesture_id: str, span: Span) -> Change:
    """Move or resize an observed gesture. Its stroke goes along in a move, and stays within it in a resize."""
    gesture = project.get(Gesture, gesture_id)
    assert gesture.observation
    seen, start, end = gesture.observation, round(span.start, 3), round(span.end, 3)
    by = start - seen.start if start != seen.start and end != seen.end else 0
    stroke = {
        name: min(max(time + by, start), end)
        for name in ("stroke_start", "stroke_end")
        if (time := getattr(seen, name)) is not None
    }
    moved = gesture.edited(observation=seen.edited(start=start, end=end, **stroke))
    utterance = _spoken_during(project, gesture.transcript_id, span)
    return Change.of("Retime gesture", project, [placed(moved, utterance)])


def retime_word(project: Project, utterance_id: str, word_id: str, span: Span) -> Change:
    """Set a word's times. A neighbour that it touched or now overlaps gives way, and keeps some length."""
    utterance = project.get(Utterance, utterance_id)
    if word_id not in utterance.word_ids:
        raise UserError("That word is no longer in the utterance.")
    at = utterance.word_ids.index(word_id)
    times = word_times(utterance, project.get(Speaker, utterance.speaker_id).speech_rate)
    old, (start, end), new = times[at], span, {}
    if at > 0 and abs(start - old.start) > 1e-6:
        before = times[at - 1]
        start = max(start, min(old.start, before.start + SHORTEST))
        if start < before.end or abs(before.end - old.start) < 1e-3:
            new[at - 1] = Span(before.start, start)
    if at < len(times) - 1 and abs(end - old.end) > 1e-6:
        after = times[at + 1]
        end = min(end, max(old.end, after.end - SHORTEST))
        if end > after.start or abs(after.start - old.end) < 1e-3:
            new[at + 1] = Span(end, after.end)
    new[at] = Span(start, end)
    words = [
        word.edited(start=round(new[index].start, 3), end=round(new[index].end, 3), timed_by="hand")
        if index in new
        else word
        for index, word in enumerate(utterance.words)
    ]
    return Change.of("Retime word", project, [utterance.edited(words=words)])


def _spoken_during(project: Project, transcript_id: str, span: Span) -> Utterance | None:
    rows = project.values(Utterance, "id", "start", "end", transcript_id=transcript_id, archived=False)
    near = [each for each, start, end in rows if start is not None and start <= span.end and end >= span.start]
    return utterance_spans(project.where(Utterance, id=near)).most(span)
