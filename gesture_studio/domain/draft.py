"""What a file holds, before it has a place in a project."""

from dataclasses import dataclass, field

from gesture_studio.domain.gesture import Gesture, Judgement
from gesture_studio.domain.record import derived_id
from gesture_studio.domain.transcript import Utterance


@dataclass
class Draft:
    """Records that refer to nothing in a project yet.

    A `speaker_id` holds the speaker's name, or is empty where the file names none. A gesture has a label and no
    intent, and gestures that share a `unit_id` make one ideational unit.
    """

    utterances: list[Utterance] = field(default_factory=list)
    gestures: list[Gesture] = field(default_factory=list)
    judgements: list[Judgement] = field(default_factory=list)
    complete: bool = False
    """It is an export of ours, so its gestures already have their words and its utterances their marks."""

    @property
    def timed(self) -> bool:
        return any(each.observation for each in self.gestures) or any(u.start is not None for u in self.utterances)

    @property
    def digest(self) -> str:
        """The same for the same content, however the file was saved."""
        spoken = ((each.line_id, each.speaker_id, each.text, each.start) for each in self.utterances)
        seen = ((each.label, each.observation) for each in self.gestures if not self.utterances)
        return derived_id(*spoken, *seen)
