import pytest

from gesture_studio.domain.edits import observing, review, text
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.gesture import Gesture, Judgement
from gesture_studio.domain.timing import word_times
from gesture_studio.domain.transcript import Caption, Span, Transcript, Utterance
from gesture_studio.domain.words import split_words
from tests.builders import put, suggest


def wording(opened, gesture):
    now = opened.project.get(Gesture, gesture.id)
    return opened.project.get(Utterance, now.utterance_id).wording(now.word_ids)


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        ("Workers and employers come together and put a little into a trust fnud.", "into a trust fnud."),
        ("So workers come together and put money into a big trust fund.", "into a big trust fund."),
        ("Workers and employers come together and put a little into a fund.", "into a fund."),
        ("Workers and employers build a trust fund.", "a trust fund."),
    ],
)
def test_a_gesture_stays_on_its_words_when_the_text_is_retyped(opened, typed, phrase):
    gesture = suggest(opened, 1, 9, 12, "container")
    opened.apply(lambda p: text.retype(p, gesture.utterance_id, typed))
    assert wording(opened, gesture) in (phrase, phrase.removeprefix("a "))


def test_changed_text_ends_an_approval_and_the_same_text_does_not(opened):
    utterance = opened.project.utterances()[0]
    opened.apply(lambda p: review.approve(p, [utterance.id]), lambda p: text.retype(p, utterance.id, utterance.text))
    assert opened.project.get(Utterance, utterance.id).review == "approved"
    opened.apply(lambda p: text.retype(p, utterance.id, "We lost ground for thirty years."))
    assert opened.project.get(Utterance, utterance.id).review == "changed"


def test_a_split_leaves_a_phrase_with_its_stroke_and_its_run(opened):
    gesture = suggest(opened, 1, 9, 12, "container", stroke=11)
    words = opened.project.utterances()[1].word_ids
    opened.apply(lambda p: text.split(p, gesture.utterance_id, words[11], "tail"))
    assert wording(opened, gesture) == "trust fund."
    tail = opened.project.get(Utterance, "tail")
    assert opened.project.utterances()[2] == tail
    assert opened.project.replies(tail)[0].proposals[0].gesture_id == gesture.id


def test_joining_with_a_test_utterance_makes_a_test_utterance(opened):
    first, second, _ = opened.project.utterances()
    gesture = suggest(opened, 1, 3, 4, "collect")
    opened.apply(put(second.edited(split="test")), lambda p: text.join(p, first.id))
    assert opened.project.get(Utterance, first.id).split == "test"
    assert wording(opened, gesture) == "come together"


def test_deleting_an_utterance_keeps_its_gestures_and_judgements(opened):
    gesture = suggest(opened, 0, 1, 2, "regress")
    opened.apply(lambda p: review.tag(p, gesture.id, "appropriate", "A"))
    opened.apply(lambda p: text.delete(p, [gesture.utterance_id]))
    kept = opened.project.get(Gesture, gesture.id)
    assert (kept.utterance_id, kept.word_ids) == (None, ())
    assert [each.wording for each in opened.project.where(Judgement)] == ["lost ground"]
    with pytest.raises(UserError, match="judged"):
        opened.apply(lambda p: text.delete_transcript(p, gesture.transcript_id))


@pytest.fixture
def captioned(opened):
    utterance = opened.project.utterances()[0]
    timed = utterance.edited(captions=[Caption(start=10, end=14, word_ids=utterance.word_ids)])
    opened.apply(put(timed, opened.project.get(Transcript, utterance.transcript_id).edited(timed=True)))
    return timed


def test_a_split_inside_a_caption_moves_no_word(opened, captioned):
    opened.apply(lambda p: text.split(p, captioned.id, captioned.word_ids[3], "tail"))
    after = [span for each in opened.project.utterances()[:2] for span in word_times(each, 160)]
    assert after == [pytest.approx(span, abs=0.1) for span in word_times(captioned, 160)]


def test_a_dragged_word_edge_takes_its_neighbour_along_but_leaves_it_some_length(opened, captioned):
    before = word_times(captioned, 160)
    opened.apply(lambda p: observing.retime_word(p, captioned.id, captioned.word_ids[2], Span(0, before[2].end)))
    words = opened.project.get(Utterance, captioned.id).words
    assert words[1].start < words[1].end == words[2].start
    assert [word.timed_by for word in words[:4]] == [None, "hand", "hand", None]


def test_an_observed_gesture_follows_its_times_onto_words_and_into_silence(opened, captioned):
    span = Span(*(word_times(captioned, 160)[2]))
    opened.apply(lambda p: observing.observe(p, "seen", captioned.transcript_id, captioned.speaker_id, span, "A"))
    assert opened.project.get(Gesture, "seen").word_ids == captioned.word_ids[2:3]
    assert opened.project.get(Utterance, captioned.id).annotated
    opened.apply(lambda p: observing.retime(p, "seen", Span(2, 3)))
    assert opened.project.get(Gesture, "seen").utterance_id is None


def test_loose_punctuation_joins_the_word_beside_it():
    assert split_words("— Well , ( maybe ) 3.5 % !") == ["— Well ,", "( maybe )", "3.5 % !"]
