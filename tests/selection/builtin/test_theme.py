import pytest

from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.theme import theme_words


@pytest.mark.parametrize(
    "marked",
    [
        "And so WE waited.",
        "THE PEOPLE WHO LIVE IN THESE VILLAGES have no water.",
        "When you ask them, THE ANSWERS THEY GIVE are wrong.",
        "In the last ten years THE COST OF PANELS has fallen.",
        "A few years ago WE got a call.",
        "WHAT WE LEARNED changed everything.",
        "WE sat in the office, and A STUDENT knocked.",
        "IT'S not about money; IT'S about dignity.",
        "What does THE BRAIN do?",
        "Imagine a world without cars.",
        "There are three reasons.",
    ],
)
def test_the_theme_is_the_subject_of_each_main_clause(marked):
    words = marked.split()
    expected = [at for at, word in enumerate(words) if word.isupper() and (word != "A" or words[at + 1].isupper())]
    assert theme_words(Sentence(marked.lower().split())) == expected
