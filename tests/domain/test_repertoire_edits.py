from collections import Counter

import pytest

from gesture_studio.domain.character import Character, Mapping
from gesture_studio.domain.edits import repertoire, review
from gesture_studio.domain.errors import UserError
from gesture_studio.domain.evidence import Evidence, confusions
from gesture_studio.domain.gesture import Gesture, Judgement
from gesture_studio.domain.inbox import inbox
from gesture_studio.domain.repertoire import Intent, Speaker, intent_named
from gesture_studio.domain.run import Proposal
from gesture_studio.domain.transcript import Utterance
from tests.builders import put, suggest


@pytest.fixture
def speaker(opened):
    return opened.project.where(Speaker)[0]


@pytest.fixture
def ann(opened):
    ann = Speaker(name="Ann", intent_ids=["collect", "cycle"])
    opened.apply(put(ann))
    return ann


def listed(opened, speaker):
    return [each.id for each in opened.project.repertoire(opened.project.get(Speaker, speaker.id))]


def everything(project):
    return [project.where(kind) for kind in (Intent, Speaker, Gesture, Judgement, Character, Utterance)]


def loose(opened, label):
    line = opened.project.utterances()[0]
    gesture = Gesture.proposed(line, Proposal.on(line, 0, 1, label, None))
    opened.apply(put(gesture))
    return gesture


def test_a_renamed_intent_still_answers_to_its_old_name(opened, speaker):
    gesture = suggest(opened, 1, 9, 12, "container")
    opened.apply(lambda project: repertoire.rename(project, "container", "  Holding   box "))
    assert opened.project.label(gesture) == "Holding box"
    assert intent_named(opened.project.repertoire(speaker), "container").id == "container"


@pytest.mark.parametrize(("name", "message"), [("  ", "needs a name"), ("CYCLE", "already has an intent")])
def test_a_blank_or_taken_name_is_refused(opened, name, message):
    with pytest.raises(UserError, match=message):
        opened.apply(lambda project: repertoire.rename(project, "container", name))


def test_a_merge_takes_everything_along_and_undo_brings_it_back(opened, speaker, ann):
    gesture = suggest(opened, 1, 3, 4, "collect")
    opened.apply(lambda project: review.tag(project, gesture.id, "appropriate", "A"))
    rig = Character(name="Rig", mappings={"collect": Mapping(lexeme="GATHER")})
    opened.apply(put(rig))
    project, before = opened.project, everything(opened.project)
    source = project.get(Intent, "collect")
    opened.apply(lambda project: repertoire.merge(project, "collect", "container", [rig]))
    merged = project.get(Intent, "container")
    assert project.get(Gesture, gesture.id).intent_id == "container"
    assert project.get(Gesture, gesture.id).proposal == gesture.proposal
    assert [(each.intent_id, each.label) for each in project.where(Judgement)] == [("container", "Collect")]
    assert "Collect" in merged.aliases
    assert set(source.examples) <= set(merged.examples)
    assert project.get(Character, rig.id).mapping(merged).lexeme == "GATHER"
    assert listed(opened, ann) == ["container", "cycle"]
    assert "collect" not in listed(opened, speaker)
    opened.undo()
    assert everything(project) == before


def test_an_expert_who_tags_again_after_a_merge_replaces_their_judgement(opened):
    gesture = suggest(opened, 1, 3, 4, "collect")
    opened.apply(lambda project: review.tag(project, gesture.id, "appropriate", "A", "Fits."))
    opened.apply(lambda project: repertoire.merge(project, "collect", "container"))
    opened.apply(lambda project: review.tag(project, gesture.id, "inappropriate", "A"))
    found = [(each.tag, each.note, each.proposal_id) for each in opened.project.where(Judgement)]
    assert found == [("inappropriate", "Fits.", gesture.proposal.id)]


def test_a_rejection_holds_through_two_merges(opened):
    gesture = suggest(opened, 1, 3, 4, "collect")
    opened.apply(lambda project: review.decide(project, [gesture.id], "rejected"))
    opened.apply(lambda project: repertoire.merge(project, "collect", "container"))
    opened.apply(lambda project: repertoire.merge(project, "container", "cycle"))
    assert opened.project.get(Intent, "collect").merged_into == "cycle"
    assert suggest(opened, 1, 3, 4, "cycle").status == "rejected"


def test_a_reply_that_was_on_its_way_follows_a_merge(opened):
    opened.apply(lambda project: repertoire.merge(project, "collect", "container"))
    assert suggest(opened, 1, 3, 4, "collect").intent_id == "container"


def test_an_intent_is_retired_for_one_speaker_until_the_last_does_so(opened, speaker, ann):
    gesture = suggest(opened, 1, 3, 4, "collect")
    opened.apply(lambda project: repertoire.retire(project, speaker.id, "collect"))
    assert "collect" not in listed(opened, speaker)
    assert "collect" in listed(opened, ann)
    opened.apply(lambda project: repertoire.retire(project, ann.id, "collect"))
    assert opened.project.get(Intent, "collect").retired
    assert opened.project.get(Gesture, gesture.id) == gesture
    opened.apply(lambda project: repertoire.restore(project, ann.id, "collect"))
    assert "collect" in listed(opened, ann)
    assert "collect" not in listed(opened, speaker)


def test_a_key_belongs_to_one_intent(opened):
    opened.apply(lambda project: repertoire.set_key(project, "container", "1"))
    assert opened.project.ids(Intent, key="1") == ["container"]


def test_a_new_intent_takes_the_gestures_that_bear_its_labels(opened, speaker):
    first, second, other = (loose(opened, label) for label in ("shrug", "Shrugging", "Nod"))
    opened.apply(
        lambda project: repertoire.add_intent(project, speaker.id, Intent(id="s", name="Shrug"), ["Shrugging"])
    )
    assert [opened.project.get(Gesture, each.id).intent_id for each in (first, second, other)] == ["s", "s", None]


def test_mapping_a_label_takes_it_from_the_intent_that_had_it(opened, speaker):
    for intent_id in ("cycle", "container"):
        opened.apply(lambda project, to=intent_id: repertoire.map_labels(project, speaker.id, ["Round"], to))
    assert intent_named(opened.project.repertoire(speaker), "round").id == "container"


def test_a_removed_speaker_s_lines_and_used_intents_go_to_their_heir(opened, speaker, ann):
    gesture = suggest(opened, 1, 9, 12, "container")
    with pytest.raises(UserError, match="take them over"):
        opened.apply(lambda project: repertoire.remove_speaker(project, speaker.id))
    opened.apply(lambda project: repertoire.remove_speaker(project, speaker.id, ann.id))
    assert {line.speaker_id for line in opened.project.utterances()} == {ann.id}
    assert opened.project.get(Gesture, gesture.id).speaker_id == ann.id
    assert listed(opened, ann) == ["collect", "cycle", "container"]
    with pytest.raises(UserError, match="at least one"):
        opened.apply(lambda project: repertoire.remove_speaker(project, ann.id))


def test_evidence_counts_decisions_and_finds_a_confused_pair(opened, speaker):
    gestures = [suggest(opened, 1, word, word, "collect") for word in range(6)]
    evidence = Evidence(opened.project)
    opened.listeners.append(lambda u: evidence.update(opened.project, u.ids(Gesture), u.ids(Utterance)))
    opened.apply(lambda project: review.decide(project, [gestures[0].id], "accepted"))
    opened.apply(lambda project: review.decide(project, [gestures[1].id], "rejected"))
    for gesture in gestures[2:5]:
        opened.apply(lambda project, gesture=gesture: review.relabel(project, gesture.id, "container"))
    tallies = evidence.tallies(opened.project, speaker.id)
    collect = tallies["collect"]
    assert (collect.suggested, collect.accepted, collect.rejected, collect.examples) == (6, 1, 1, 1)
    assert collect.relabelled == {"container": 3}
    assert confusions(tallies) == {"collect": "container", "container": "collect"}
    opened.apply(put(opened.project.utterances()[1].edited(split="test")))
    assert evidence.tallies(opened.project, speaker.id)["collect"].examples == 0
    opened.apply(lambda project: repertoire.merge(project, "collect", "container"))
    tallies = evidence.tallies(opened.project, speaker.id)
    assert (tallies["container"].suggested, confusions(tallies)) == (6, {})
    assert tallies == Evidence(opened.project).tallies(opened.project, speaker.id)


def test_the_inbox_groups_spellings_but_not_opposites(opened, speaker):
    labels = [
        "Open palms",
        "palm_open",
        "OpenPalm gesture",
        "Certainty",
        "Uncertainty",
        "G1",
        "G2",
        "Containment",
        "Nod",
    ]
    counts = Counter({(label, "observed"): len(labels) - rank for rank, label in enumerate(labels)})
    groups = inbox(speaker.edited(dismissed=["nod"]), counts, opened.project.repertoire(speaker))
    assert [list(group.labels) for group in groups] == [labels[:3], *([label] for label in labels[3:-1])]
    assert groups[-1].like.id == "container"
