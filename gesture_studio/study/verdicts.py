"""What the experts have said of each proposal."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from gesture_studio.domain.conflict import Conflict
from gesture_studio.domain.edits.conflicts import sides
from gesture_studio.domain.edits.evaluation import expert_key
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.gesture import Judgement, Tag
from gesture_studio.domain.project import Project
from gesture_studio.domain.repertoire import Intent, label_key
from gesture_studio.domain.run import Proposal, Reply
from gesture_studio.domain.study import Resolution

Outcome = Literal["appropriate", "inappropriate", "disputed", "unjudged"]


@dataclass(frozen=True)
class Verdict:
    judgements: tuple[Judgement, ...]
    """Those of the proposal as it was proposed. An expert has two only while a merge's conflict is open."""
    resolutions: tuple[Resolution, ...]
    """Likewise, there are two only in a conflict."""

    @property
    def tags(self) -> dict[str, Tag]:
        """By expert, without any who has said both things."""
        said = {(expert_key(each.expert), each.tag) for each in self.judgements}
        experts = [expert for expert, _ in said]
        return {expert: tag for expert, tag in sorted(said) if experts.count(expert) == 1}

    @property
    def judged_by(self) -> tuple[str, ...]:
        """The same for proposals that were tagged through the gesture that they share, and so were judged as one."""
        return tuple(each.id for each in self.judgements)

    @property
    def disagreed(self) -> bool:
        return len({each.tag for each in self.judgements}) > 1

    @property
    def outcome(self) -> Outcome:
        tags = {each.tag for each in self.resolutions} or {each.tag for each in self.judgements}
        return "disputed" if len(tags) > 1 else next(iter(tags), "unjudged")


def verdicts(project: Project, proposals: Iterable[Proposal]) -> dict[str, Verdict]:
    """By proposal id. A blind judgement is of one proposal. One made with `tag` is of all that share its gesture."""
    contested = project.where(Conflict, record_kind=(Judgement.__name__, Resolution.__name__), open=True)
    rivals = [side for conflict in contested for side in sides(project, conflict)[1:]]
    blind, sighted, resolutions = defaultdict(list), defaultdict(list), defaultdict(list)
    for record in (*project.where(Judgement), *project.where(Resolution), *rivals):
        if isinstance(record, Resolution):
            resolutions[record.id].append(record)
        elif isinstance(record, Judgement) and record.blind:
            blind[record.proposal_id].append(record)
        elif isinstance(record, Judgement):
            sighted[record.gesture_id].append(record)
    found = {}
    for proposal in proposals:
        experts = {expert_key(each.expert) for each in blind[proposal.id]}
        judgements = blind[proposal.id] + [
            each
            for each in sighted[proposal.gesture_id]
            if expert_key(each.expert) not in experts and _as_proposed(project, each, proposal)
        ]
        judgements.sort(key=lambda each: (expert_key(each.expert), each.id, each.tag))
        found[proposal.id] = Verdict(tuple(judgements), tuple(resolutions[proposal.id]))
    return found


def disagreed_on(project: Project, record_id: str) -> list[str]:
    """The proposals that a gesture's or a proposal's id names, and on which experts disagree."""
    proposals = (each for reply in project.where(Reply) for each in reply.proposals)
    named = [each for each in proposals if record_id in (each.id, each.gesture_id)]
    if not named:
        raise UserError(f"No run proposed anything with the id {record_id}.")
    if not (found := [each for each, verdict in verdicts(project, named).items() if verdict.disagreed]):
        raise UserError(f"No experts disagree on {record_id}, so there is nothing to resolve.")
    return found


def says_the_same(project: Project, proposal: Proposal, intent_id: str | None, label: str) -> bool:
    """Whether an intent or label is the proposal's, even if that has since been merged or added to the repertoire."""
    if proposed := project.find(Intent, proposal.intent_id):
        return intent_id in (proposed.id, proposed.merged_into)
    intent = project.find(Intent, intent_id)
    return label_key(proposal.label) in map(label_key, (intent.name, *intent.aliases) if intent else (label,))


def _as_proposed(project: Project, judgement: Judgement, proposal: Proposal) -> bool:
    same_words = (judgement.word_ids, judgement.wording) == (proposal.word_ids, proposal.wording)
    return judgement.proposal_id == proposal.id or (
        same_words and says_the_same(project, proposal, judgement.intent_id, judgement.label)
    )
