"""What may be changed in an expert's copy."""

from gesture_studio.domain.change import Change
from gesture_studio.domain.conflict import changed_fields
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.kinds import RECORDINGS
from gesture_studio.domain.project import Project
from gesture_studio.domain.study import EXPERT_WORK, Assignment


def check_expert_work(project: Project, change: Change) -> None:
    """Refuse an edit that no merge would take back from an expert's copy, rather than lose it later."""
    if not (assignments := project.ids(Assignment)):
        return
    for before, after in change.steps:
        relinked = before and after and changed_fields(before, after) <= {RECORDINGS.get(type(after))}
        if not relinked and not isinstance(after or before, EXPERT_WORK):
            expert = project.get(Assignment, assignments[0]).expert
            raise UserError(
                f"This is the copy for the expert {expert}. It takes tags, notes and corrected matches. "
                "Make other changes in the project that it came from."
            )
