import json
from itertools import combinations
from math import dist
from typing import get_args

import pytest
from pydantic import ValidationError

from gesture_studio.domain.repertoire import HandShape, Intent, Shaping
from gesture_studio.figure.hands import PALM_CENTRE, SHAPES, digits
from gesture_studio.figure.motions import Motion, motion, motion_names
from gesture_studio.figure.performance import Performance
from gesture_studio.files import shipped

PAPER = ("progress", "regress", "cycle", "collect", "container", "oscillation", "temporal")
PROPOSED = ("open-palms", "hand-to-chest", "interlock", "fist-pump", "precision-grip", "chop")


def alone(name, *where, variant=0, dominant="right", **shaping):
    intent = Intent(name=name, motion=name, shaping=Shaping(**shaping))
    return Performance.alone(intent, *where, variant=variant, dominant=dominant)


def palm(arm):
    return arm.wrist + arm.facing.fingers * PALM_CENTRE


def stroke(performance, count=12):
    _, start, end, *_ = performance.phases[0]
    return [performance.pose(start + (end - start) * step / count) for step in range(count + 1)]


def difference(one, other):
    """The farthest that any fingertip is from its place in the other stroke, in centimetres."""
    return max(
        abs(mine[-1] - theirs[-1])
        for pose, other_pose in zip(stroke(one), stroke(other), strict=True)
        for arm, other_arm in zip(pose.arms, other_pose.arms, strict=True)
        for mine, theirs in zip(arm.digits, other_arm.digits, strict=True)
    )


def moving(performance):
    rest = Performance().pose(0)
    return {
        name
        for index, name in enumerate(("right", "left"))
        if any(abs(palm(pose.arms[index]) - palm(rest.arms[index])) > 6 for pose in stroke(performance))
    }


def test_every_shipped_intent_has_a_motion_of_its_own():
    for path in (shipped("resources") / "repertoires").glob("*.json"):
        named = [intent["motion"] for intent in json.loads(path.read_bytes())["intents"]]
        assert len(set(named)) == len(named)
        assert set(named) <= set(motion_names())
    assert set(PROPOSED) <= set(motion_names())


def test_the_papers_seven_have_two_variants():
    assert [len(motion(name).variants) for name in PAPER] == [2] * 7


def test_no_two_motions_or_variants_are_alike():
    strokes = {
        (name, variant): [
            [part for arm in pose.arms for part in (arm.digits[1][-1].x, arm.digits[1][-1].y, arm.digits[1][-1].z)]
            for pose in stroke(alone(name, variant=variant))
        ]
        for name in motion_names()
        for variant in range(len(motion(name).variants))
    }
    alike = [(a, b) for a, b in combinations(strokes, 2) if max(map(dist, strokes[a], strokes[b])) < 10]
    assert alike == []


@pytest.mark.parametrize("name", motion_names())
def test_hand_locations_and_shaping_each_change_a_motion(name):
    assert moving(alone(name, "left")) == {"left"}
    assert moving(alone(name, hand="right")) == {"right"}
    assert moving(alone(name, "both")) == {"left", "right"}
    assert difference(alone(name, size=0.5), alone(name, size=1.5)) > 3
    assert difference(alone(name, place="low"), alone(name, place="high")) > 10
    assert difference(alone(name, hand_shape="fist"), alone(name, hand_shape="open")) > 6
    assert difference(alone(name), alone(name, repeats=3)) > 3
    assert difference(alone(name, None, "left", "center"), alone(name, None, "center", "right")) > 10


def test_a_one_handed_motion_takes_the_dominant_hand_unless_its_place_is_on_the_other_side():
    assert moving(alone("beat")) == {"right"}
    assert moving(alone("beat", dominant="left")) == {"left"}
    assert moving(alone("beat", None, "left")) == {"left"}


def test_a_gestures_own_hand_outranks_its_intents():
    assert moving(alone("beat", "left", hand="both")) == {"left"}


def test_a_hand_travels_from_the_begin_location_to_the_end():
    first, *_, last = stroke(alone("offer", "left", "left", "center"))
    assert palm(first.arms[1]).x < -24
    assert abs(palm(last.arms[1]).x) < 4


def test_hands_come_together_from_both_sides():
    first, *_, last = stroke(alone("beat", None, "both", "center"))
    assert palm(first.arms[0]).x - palm(first.arms[1]).x > 65
    assert palm(last.arms[0]).x - palm(last.arms[1]).x < 16


@pytest.mark.parametrize("size", [0.4, 1, 1.6])
def test_hands_touch_the_chest_and_each_other_at_any_size(size):
    on_chest = palm(stroke(alone("hand-to-chest", size=size))[-1].arms[0])
    assert (abs(on_chest.x) < 8, 15 < on_chest.y < 30, on_chest.z < 16) == (True, True, True)
    right, left = stroke(alone("interlock", size=size))[-1].arms
    assert min(abs(a - b) for one in right.digits for other in left.digits for a in one for b in other) < 2


def test_a_gesture_outside_the_repertoire_gets_a_neutral_motion():
    outside = Performance.alone(None)
    assert moving(outside) == {"right"}
    assert difference(outside, alone("../repertoires/general")) == 0
    assert "neutral" not in motion_names()


def test_the_six_hand_shapes_differ_and_a_pinch_closes():
    tips = {name: [digit[-1] for digit in digits(SHAPES[name])] for name in get_args(HandShape)}
    assert all(max(abs(a - b) for a, b in zip(*pair, strict=True)) > 3 for pair in combinations(tips.values(), 2))
    assert abs(tips["pinch"][0] - tips["pinch"][1]) < 2.5


@pytest.mark.parametrize(
    ("second", "complaint"),
    [({"shape": "claw"}, "hand shapes are"), ({"palm": "up down"}, "cancel out"), ({"plam": "up"}, "plam")],
)
def test_a_wrong_key_is_named(second, complaint):
    first = {"at": [20, 20, 30], "shape": "flat", "fingers": "forward", "palm": "in"}
    with pytest.raises(ValidationError, match=complaint):
        Motion.model_validate({"description": "", "variants": [{"keys": [first, second]}]})
