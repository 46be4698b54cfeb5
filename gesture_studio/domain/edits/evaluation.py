"""What experts record in the Evaluate workspace."""

from gesture_studio.domain.change import Change
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.gesture import Gesture, Judgement, Tag
from gesture_studio.domain.project import Project
from gesture_studio.domain.record import Record, derived_id
from gesture_studio.domain.run import Proposal
from gesture_studio.domain.study import Correction, Item, Jotting, Resolution
from gesture_studio.domain.transcript import Utterance


def expert_key(name: str) -> str:
    """An expert is one person however they capitalize their name."""
    return name.strip().casefold()


def blind_judgement_id(expert: str, proposal_id: str) -> str:
    return derived_id("blind", expert_key(expert), proposal_id)


def judge(project: Project, item: Item, tag: Tag, expert: str, note: str = "") -> Change:
    """Record a blind judgement of a suggestion as it was proposed. It replaces only that expert's own."""
    proposal = item.proposal
    earlier = project.find(Judgement, blind_judgement_id(expert, proposal.id))
    if earlier and earlier.tag != tag and project.find(Resolution, proposal.id):
        raise UserError("This disagreement has been resolved, so its tags stay as they were. Change the resolution.")
    judgement = Judgement(
        id=blind_judgement_id(expert, proposal.id),
        gesture_id=proposal.gesture_id,
        proposal_id=proposal.id,
        expert=_named(expert),
        tag=tag,
        note=note.strip(),
        intent_id=proposal.intent_id,
        label=proposal.label,
        word_ids=proposal.word_ids,
        wording=proposal.wording,
        blind=True,
    )
    records = [judgement, *_gesture_if_gone(project, item.utterance_id, proposal)]
    return Change.of(f"Tag {tag}", project, records, remove=project.where(Jotting, id=judgement.id))


def write_note(project: Project, item: Item, expert: str, note: str) -> Change:
    """Change an expert's note on an item, whether or not they have tagged it."""
    own_id = blind_judgement_id(expert, item.id)
    own = project.find(Judgement, own_id) or Jotting(id=own_id, note="")
    return Change.of("Write note", project, [own.edited(note=note.strip())])


def resolve(project: Project, proposal_ids: list[str], tag: Tag, expert: str, note: str = "") -> Change:
    """Settle a disagreement. It covers several proposals when the experts tagged the gesture that they share."""
    resolutions = [Resolution(id=each, tag=tag, expert=_named(expert), note=note.strip()) for each in proposal_ids]
    return Change.of(f"Resolve as {tag}", project, resolutions)


def correct_match(project: Project, proposal_id: str, observed_id: str | None, expert: str) -> Change:
    """Say which of the speaker's gestures a suggestion stands beside, or with None that there is none."""
    if observed_id and project.get(Gesture, observed_id).origin != "observed":
        raise UserError(f"Gesture {observed_id} is not one that the speaker made.")
    correction = Correction(id=proposal_id, observed_id=observed_id, expert=_named(expert))
    return Change.of("Correct match", project, [correction])


def match_automatically(project: Project, proposal_id: str) -> Change:
    return Change.of("Match automatically", project, remove=project.where(Correction, id=proposal_id))


def _named(expert: str) -> str:
    if not expert.strip():
        raise UserError("A judgement needs the expert's name.")
    return expert.strip()


def _gesture_if_gone(project: Project, utterance_id: str, proposal: Proposal) -> list[Record]:
    """A drawn gesture that stood for the proposal may have been deleted, and a judgement needs its gesture."""
    if project.find(Gesture, proposal.gesture_id):
        return []
    utterance = project.get(Utterance, utterance_id)
    phrase = tuple(each for each in proposal.word_ids if each in utterance.word_ids)
    gesture = Gesture.proposed(utterance, proposal)
    return [gesture.edited(status="rejected", in_bulk=True, word_ids=phrase, stroke_id=next(iter(phrase), None))]
