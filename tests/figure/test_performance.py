from itertools import pairwise
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_studio.domain.character import Character, ClipTiming
from gesture_studio.domain.gesture import Gesture
from gesture_studio.domain.repertoire import Hand, HandShape, Intent, Location, Shaping, Speaker
from gesture_studio.domain.schedule import schedule
from gesture_studio.domain.timing import Viseme
from gesture_studio.domain.transcript import Span
from gesture_studio.figure.motions import motion_names
from gesture_studio.figure.performance import Performance
from tests.builders import utterance_of
from tests.figure.test_motions import palm

WORDS = 24
REST = Performance().pose(0)


def scheduled(*wanted, pace=0.4, timing=None, dominant="right"):
    """Each gesture is wanted as (word, motion, its other fields). The words are heard at an even pace."""
    utterance = utterance_of(" ".join(["syllables"] * WORDS))
    gestures, intents = [], {}
    for number, (word, name, fields) in enumerate(wanted):
        fields = dict(fields)
        intent = Intent(name=name, motion=name, shaping=fields.pop("shaping", Shaping()))
        intents[intent.id] = intent
        own = {"id": f"g{number}", "intent_id": intent.id, "word_ids": utterance.phrase(word, word + 1)}
        place = {"transcript_id": "t", "utterance_id": utterance.id, "speaker_id": "s"}
        gestures.append(
            Gesture(origin="drawn", status="accepted", stroke_id=utterance.words[word].id, **own, **place, **fields)
        )
    character = Character(name="Any", plays_by_name=True, timing=timing or ClipTiming())
    heard = [Span(index * pace, (index + 1) * pace) for index in range(WORDS)]
    return schedule(utterance, gestures, Speaker(name="A", dominant_hand=dominant), intents, character, heard)


def from_rest(performance, seconds, arm=0):
    return abs(palm(performance.pose(seconds).arms[arm]) - palm(REST.arms[arm]))


def joints(pose):
    return [joint for arm in pose.arms for joint in (arm.elbow, arm.wrist, *(digit[-1] for digit in arm.digits))]


def bones(pose):
    chains = [chain for arm in pose.arms for chain in ([pose.neck, arm.shoulder, arm.elbow, arm.wrist], *arm.digits)]
    palms = [abs(digit[0] - arm.wrist) for arm in pose.arms for digit in arm.digits]
    return [*palms, *(abs(b - a) for chain in chains for a, b in pairwise(chain))]


def step(one, other):
    return max(abs(a - b) for a, b in zip(joints(one), joints(other), strict=True))


def maybe(literal):
    return st.sampled_from([None, *get_args(literal)])


shapings = st.builds(
    Shaping,
    hand=maybe(Hand),
    hand_shape=maybe(HandShape),
    place=st.sampled_from([None, "low", "middle", "high"]),
    size=st.floats(0.4, 1.6),
    repeats=st.integers(1, 4),
)
details = st.fixed_dictionaries(
    {
        "shaping": shapings,
        "hand": maybe(Hand),
        "begin": maybe(Location),
        "end": maybe(Location),
        "unit_id": st.sampled_from([None, "a", "b"]),
        "stroke_offset": st.floats(-0.5, 0.5),
    }
)
wishes = st.lists(st.tuples(st.integers(0, 11), st.sampled_from(motion_names()), details), min_size=2, max_size=7)
timings = st.builds(ClipTiming, prepare=st.floats(0, 0.8), stroke=st.floats(0.01, 1), retract=st.floats(0, 0.8))


@given(wishes, timings, st.floats(0, 0.45), st.sampled_from(["left", "right"]))
def test_hands_never_jump_and_bones_never_stretch(wanted, timing, pace, dominant):
    made = scheduled(*wanted, pace=pace, timing=timing, dominant=dominant)
    performance = Performance.of(made)
    start = min(each.prepare for each in performance.phases) - 0.1
    poses = [performance.pose(start + frame / 60) for frame in range(round((performance.end + 0.1 - start) * 60))]
    assert step(poses[0], REST) < 1 and step(poses[-1], REST) < 1
    # A fast punch covers about 15 cm in a frame.
    assert max(step(*pair) for pair in pairwise(poses)) < 15
    for phases in performance.phases:
        for edge in (*phases[:4], phases.played.retract, phases.played.end):
            assert step(performance.pose(edge - 1e-5), performance.pose(edge + 1e-5)) < 0.02
    lengths = bones(REST)
    assert max(abs(a - b) for pose in poses[::3] for a, b in zip(bones(pose), lengths, strict=True)) < 1e-6


def test_the_figure_keeps_to_the_schedules_phases():
    made = scheduled((5, "up", {}))
    played, performance = made.played[0], Performance.of(made)
    height = lambda seconds: palm(performance.pose(seconds).arms[0]).y  # noqa: E731
    assert from_rest(performance, played.prepare) < 0.5 < from_rest(performance, played.prepare + 0.2)
    assert height(played.stroke) == pytest.approx(6, abs=1), "the stroke starts on its word"
    assert height(played.retract) == pytest.approx(54, abs=1)
    assert height(played.retract - 0.1) == pytest.approx(54, abs=1), "it is held to the end of the phrase"
    assert from_rest(performance, played.end) < 0.5


def test_close_gestures_run_together_and_distant_ones_return_to_rest():
    def nearest_to_rest(second):
        made = scheduled((2, "stop", {}), (second, "greeting", {}))
        start, end = (each.stroke for each in made.played)
        return min(from_rest(Performance.of(made), start + (end - start) * share / 50) for share in range(51))

    assert nearest_to_rest(6) > 20
    assert nearest_to_rest(14) < 1


def test_a_hand_that_the_next_gesture_does_not_need_goes_back_to_rest():
    made = scheduled((2, "big", {}), (6, "beat", {}))
    assert made.played[0].flows_on
    assert from_rest(Performance.of(made), made.played[1].stroke, arm=1) < 0.5


def test_contrasted_ideas_keep_their_sides():
    made = scheduled((2, "offer", {"unit_id": "u", "end": "left"}), (14, "offer", {"unit_id": "u", "end": "right"}))
    right, left = Performance.of(made).pose(made.played[1].hold).arms
    assert palm(left).x < -15 and palm(right).x > 15
    assert min(palm(left).z, palm(right).z) > 35


@pytest.mark.parametrize("filling", ["offer", "collect", "container"])
def test_one_hand_holds_a_container_while_the_other_fills_it(filling):
    made = scheduled(
        (2, "container", {"unit_id": "u", "end": "center"}),
        (8, "collect", {"unit_id": "u", "begin": "both", "end": "center"}),
        (15, filling, {"unit_id": "u", "begin": "left", "end": "center"}),
    )
    performance = Performance.of(made)
    (holder, filler), (still_holding, filled) = (performance.pose(each).arms for each in performance.phases[2][1:3])
    assert abs(palm(holder) - palm(still_holding)) < 0.5
    assert holder.facing.palm.y > 0.9
    assert palm(filler).x < -22
    over = palm(filled) - palm(holder)
    assert 6 < over.y < 14 and abs(over.x) < 8 and abs(over.z) < 4


def test_one_motion_twice_running_changes_variant():
    performance = Performance.of(scheduled((2, "progress", {}), (14, "progress", {})))
    assert step(*(performance.pose(each.stroke) for each in performance.phases)) > 8


def test_visemes_shape_the_mouth():
    visemes = [Viseme("aa", 1, 1.2), Viseme("bmp", 1.2, 1.4), Viseme("w", 1.4, 1.6)]
    performance = Performance.of(scheduled(), visemes=visemes)
    before, wide, shut, round_, after = (performance.pose(each).mouth for each in (0.5, 1.1, 1.3, 1.5, 2))
    assert before.opening == shut.opening == after.opening == 0
    assert wide.opening > 0.9 and round_.width < 0.6


def test_the_mouth_moves_through_words_until_their_visemes_are_known():
    openings = [Performance.of(scheduled()).pose(frame / 25).mouth.opening for frame in range(25)]
    assert max(openings) - min(openings) > 0.5


def test_a_stroke_leaves_a_trail_that_fades():
    performance = Performance.alone(Intent(name="Up", motion="up"))
    phases = performance.phases[0]
    assert performance.pose(phases.stroke - 0.1).trails == ()
    (fresh,), (fading,) = performance.pose(phases.hold).trails, performance.pose(phases.hold + 0.4).trails
    assert fresh.points[-1].y - fresh.points[0].y > 40
    assert 0 < fading.strength < fresh.strength
    assert performance.pose(phases.end).trails == ()
