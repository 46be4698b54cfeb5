import pytest

from gesture_studio.domain.edits import review
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.gesture import Gesture, Judgement
from gesture_studio.domain.transcript import Utterance
from tests.builders import suggest


def review_of(opened, gesture):
    return opened.project.get(Utterance, gesture.utterance_id).review


def test_the_last_decision_approves_its_utterance(opened):
    one, other = suggest(opened, 1, 3, 4, "collect"), suggest(opened, 1, 9, 12, "container")
    opened.apply(lambda p: review.decide(p, [one.id], "accepted"))
    assert review_of(opened, one) == "unreviewed"
    opened.apply(lambda p: review.decide(p, [other.id], "rejected"))
    assert review_of(opened, one) == "approved"
    opened.undo()
    assert review_of(opened, one) == "unreviewed"


def test_a_new_run_brings_back_nothing_that_was_decided(opened):
    gesture = suggest(opened, 0, 1, 2, "regress")
    opened.apply(lambda p: review.relabel(p, gesture.id, "cycle"), lambda p: review.decide(p, [gesture.id], "rejected"))
    again = suggest(opened, 0, 1, 2, "regress", description="A hand draws back.")
    assert (again.id, again.status, again.intent_id) == (gesture.id, "rejected", "cycle")
    assert again.proposal.label == "Regress"
    assert len(opened.project.where(Gesture)) == 1


def test_a_run_neither_enters_the_undo_history_nor_clears_redo(opened):
    gesture = suggest(opened, 0, 1, 2, "regress", confidence=0.5)
    opened.apply(lambda p: review.decide(p, [gesture.id], "accepted"))
    opened.undo()
    suggest(opened, 0, 1, 2, "regress", confidence=0.7)
    assert not opened.undoable
    opened.redo()
    redone = opened.project.get(Gesture, gesture.id)
    assert (redone.status, redone.confidence) == ("accepted", 0.7)


def test_an_undo_that_would_orphan_a_judgement_is_refused(opened):
    utterance = opened.project.utterances()[0]
    opened.apply(lambda p: review.draw(p, "drawn", utterance.id, utterance.word_ids[:2], "cycle"))
    opened.run(lambda job: job.commit(lambda p: review.tag(p, "drawn", "appropriate", "A")))
    with pytest.raises(UserError, match="later judgement"):
        opened.undo()
    assert opened.project.find(Gesture, "drawn")


def test_a_tag_after_a_relabel_keeps_the_earlier_judgement(opened):
    gesture = suggest(opened, 0, 1, 2, "regress")
    opened.apply(lambda p: review.tag(p, gesture.id, "inappropriate", "A", "too strong"))
    opened.apply(lambda p: review.relabel(p, gesture.id, "cycle"))
    opened.apply(lambda p: review.tag(p, gesture.id, "appropriate", "A"))
    found = [(each.label, each.tag, each.proposal_id) for each in opened.project.where(Judgement)]
    assert found == [("Regress", "inappropriate", gesture.proposal.id), ("Cycle", "appropriate", None)]


def test_the_stroke_keeps_its_place_in_a_move_and_its_word_in_a_resize(opened):
    gesture = suggest(opened, 1, 3, 4, "collect", stroke=4)
    words = opened.project.utterances()[1].word_ids
    opened.apply(lambda p: review.set_phrase(p, gesture.id, words[4:6]))
    assert opened.project.get(Gesture, gesture.id).stroke_id == words[5]
    opened.apply(lambda p: review.set_phrase(p, gesture.id, words[2:6]))
    assert opened.project.get(Gesture, gesture.id).stroke_id == words[5]
