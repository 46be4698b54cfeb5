import krippendorff
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gesture_studio.study.agreement import cohen_kappa, krippendorff_alpha, observed_agreement
from gesture_studio.study.tally import Rate


def table(yes_yes, yes_no, no_yes, no_no):
    return [("y", "y")] * yes_yes + [("y", "n")] * yes_no + [("n", "y")] * no_yes + [("n", "n")] * no_no


def units(*experts):
    """Each expert is a string with a character for each item, and a dot where they did not judge it."""
    return [{str(n): tag for n, tag in enumerate(tags) if tag != "."} for tags in zip(*experts, strict=True)]


@pytest.mark.parametrize(
    ("counts", "kappa"), [((20, 5, 10, 15), 0.4), ((45, 15, 25, 15), 0.1304), ((25, 35, 5, 35), 0.2593)]
)
def test_kappa_matches_the_worked_examples_in_wikipedias_article(counts, kappa):
    assert cohen_kappa(table(*counts)).value == pytest.approx(kappa, abs=5e-5)


@pytest.mark.parametrize(
    ("experts", "alpha"),
    [
        (("0100000010", "1110010000"), 0.095),
        (("aabbdcccedda", "babbbccceddd"), 0.692),
        (("123321412...", "1233224125.3", ".3332342251.", "12332441251."), 0.743),
    ],
)
def test_alpha_matches_krippendorffs_worked_examples(experts, alpha):
    """Examples A, B and C of "Computing Krippendorff's Alpha-Reliability" (2011)."""
    assert krippendorff_alpha(units(*experts)).value == pytest.approx(alpha, abs=5e-4)


@given(st.lists(st.text("ync.", min_size=8, max_size=8), min_size=2, max_size=5))
def test_alpha_agrees_with_an_independent_implementation(experts):
    items = units(*experts)
    assume(len({tag for tags in items if len(tags) > 1 for tag in tags.values()}) > 1)
    counts = [[list(tags.values()).count(tag) for tag in "ync"] for tags in items]
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert krippendorff_alpha(items).value == pytest.approx(expected)


def test_with_one_tag_throughout_agreement_is_whole_and_the_coefficients_say_why_they_are_undefined():
    assert observed_agreement(units("yyy", "yyy")).value == 1
    for coefficient in (cohen_kappa(table(3, 0, 0, 0)), krippendorff_alpha(units("yyy", "yyy"))):
        assert coefficient.value is None
        assert "Every tag is the same" in coefficient.why_not


def test_intervals_are_wilsons():
    assert Rate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert Rate(0, 20).interval == pytest.approx((0, 0.1611), abs=5e-5)
    assert Rate(0, 0).interval is None
