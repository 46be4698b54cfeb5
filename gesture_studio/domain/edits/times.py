"""Edits that give words their recordings, and their times in them."""

from collections.abc import Sequence

from gesture_studio.domain.change import Change
from gesture_studio.domain.gesture import Gesture
from gesture_studio.domain.placing import replaced_on
from gesture_studio.domain.project import Project
from gesture_studio.domain.timing import spread, with_hand_times
from gesture_studio.domain.transcript import Caption, Media, Span, Transcript, Utterance

Found = tuple[Utterance, Sequence[Span | None], str | None]
"""An utterance as it was aligned, a span for each word that was found, and why any was not."""


def attach_recording(project: Project, transcript_id: str, media: Media) -> Change:
    """Give a transcript its recording, and with that one timeline."""
    transcript = project.get(Transcript, transcript_id)
    # Any times that it had were set against synthesized speech, on each utterance's own clock.
    untimed = (
        []
        if transcript.timed
        else [_untimed(each) for each in project.utterances(transcript_id) if each.start is not None]
    )
    return Change.of("Attach recording", project, [transcript.edited(media=media, timed=True), *untimed])


def attach_takes(project: Project, takes: dict[str, Media]) -> Change:
    """Give utterances recordings of their own. A new take voids the old one's times, but a moved file does not."""
    changed = []
    for utterance in project.where(Utterance, id=list(takes)):
        take = takes[utterance.id]
        same = utterance.recording and utterance.recording.digest == take.digest
        changed.append((utterance if same else _untimed(utterance)).edited(recording=take))
    return Change.of("Attach recordings", project, changed)


def detach_recordings(project: Project, transcript_id: str) -> Change:
    """Go back to synthesized speech. A timeline keeps its times, and a line loses those of its own take."""
    utterances = project.utterances(transcript_id)
    takes = [_untimed(each).edited(recording=None) for each in utterances if each.recording]
    transcript = project.get(Transcript, transcript_id)
    # A transcript that never fitted its recording has no timeline to keep.
    placed = not utterances or any(each.start is not None for each in utterances)
    cleared = [each.edited(misfit=None) for each in utterances if each.misfit]
    detached = transcript.edited(media=None, timed=transcript.timed and placed)
    return Change.of("Detach recordings", project, [detached, *cleared, *takes])


def take_times(project: Project, results: Sequence[Found]) -> Change:
    """Store what alignment found. Times set by hand stay, and so does an utterance that was reworded meanwhile."""
    changed = []
    for aligned, found, misfit in results:
        utterance = project.find(Utterance, aligned.id)
        if utterance is None or (utterance.word_ids, utterance.recording) != (aligned.word_ids, aligned.recording):
            continue
        spans = with_hand_times(utterance, [span for span in found if span]) if all(found) else found
        words = [
            word.edited(start=span.start, end=span.end, timed_by="alignment")
            if span and word.timed_by != "hand"
            else word
            for word, span in zip(utterance.words, spans, strict=True)
        ]
        by_hand = all(word.timed_by == "hand" for word in words)
        changed.append(utterance.edited(words=words, misfit=None if by_hand else misfit))
    observed = project.where(Gesture, utterance_id=[each.id for each in changed], origin="observed")
    return Change.of("Align", project, [*changed, *replaced_on(observed, changed)])


def estimate_places(project: Project, transcript_id: str, duration: float) -> Change:
    """Lay a transcript with no times over its whole recording. Its words' times remain estimates."""
    utterances = project.utterances(transcript_id)
    if any(utterance.start is not None for utterance in utterances):
        return Change("Estimate times")
    spans = spread([utterance.text for utterance in utterances], Span(0.0, duration))
    placed = [
        utterance.edited(captions=[Caption(start=span.start, end=span.end, word_ids=utterance.word_ids)])
        for utterance, span in zip(utterances, spans, strict=True)
    ]
    return Change.of("Estimate times", project, placed)


def _untimed(utterance: Utterance) -> Utterance:
    words = [word.edited(start=None, end=None, timed_by=None) for word in utterance.words]
    return utterance.edited(words=words, captions=(), misfit=None)
