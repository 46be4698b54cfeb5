import pytest

from gesture_studio.domain.forbidden import forbidden

WORDS = ["Book", "a", "Follow-up,", "then", "follow", "up", "again."]


@pytest.mark.parametrize(
    ("phrase", "indices"),
    [("follow up", {2, 4, 5}), ("UP AGAIN!", {5, 6}), ("low", set()), ("boo", set()), (" … ", set())],
)
def test_a_phrase_is_found_as_whole_words_whatever_its_case_and_punctuation(phrase, indices):
    assert forbidden(WORDS, [phrase]) == indices
