"""From candidates to proposals: the best that the speaker's rate and hands allow."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from gesture_studio.domain.forbidden import forbidden
from gesture_studio.domain.repertoire import Intent, Speaker
from gesture_studio.domain.run import Proposal
from gesture_studio.domain.schedule import allowance
from gesture_studio.domain.transcript import Utterance
from gesture_studio.selection.builtin.candidates import Candidate, phrase
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.pull import strongest

_STROKE_GAP, _REPEAT_GAP = 3, 8
"""Words from one stroke to the next, which the hands need, and to the next of the very same gesture."""
_LEAST_FURTHER = 0.4
"""The confidence that any gesture after an utterance's first must have."""
_STRESSED = 0.5
"""The pull of a word that can carry a stroke."""


def choose(
    utterance: Utterance,
    sentence: Sentence,
    candidates: list[Candidate],
    speaker: Speaker,
    intents: Mapping[str, Intent],
) -> list[Proposal]:
    """The most confident candidates that leave each other room, in spoken order."""
    barred = cache(lambda intent_id: forbidden(sentence.words, speaker.never_on + intents[intent_id].never_on))
    chosen: dict[int, Candidate] = {}
    taken: set[int] = set()
    for each in sorted(candidates, key=lambda each: (each.fallback, -each.confidence)):
        if len(chosen) == allowance(len(sentence.words), speaker):
            break
        words = range(sentence.word_of[each.tokens[0]], sentence.word_of[each.tokens[-1]] + 1)
        needless = chosen and (each.sense.name == "beat" or each.confidence < _LEAST_FURTHER)
        free = taken.isdisjoint(words) and barred(each.intent_id).isdisjoint(words)
        if needless or not free:
            continue
        # A long cue can strike later, to leave the hands time for the gesture before it.
        later = (token for token in each.tokens if token > each.stroke)
        for stroke in (each.stroke, *later):
            if not _crowds(each, sentence.word_of[stroke], chosen):
                chosen[sentence.word_of[stroke]] = replace(each, stroke=stroke)
                taken.update(words)
                break
    proposals = []
    for _, each in sorted(chosen.items()):
        own = {sentence.word_of[token] for token in each.tokens}
        tokens = phrase(sentence, each, (taken - own) | barred(each.intent_id))
        taken.update(sentence.word_of[token] for token in tokens)
        proposals.append(_proposal(utterance, sentence, each, tokens, intents[each.intent_id]))
    return proposals


def _crowds(candidate: Candidate, stroke: int, chosen: Mapping[int, Candidate]) -> bool:
    return any(
        abs(word - stroke) < _STROKE_GAP
        or (other.intent_id, other.sense.end) == (candidate.intent_id, candidate.sense.end)
        for word in range(stroke - _REPEAT_GAP + 1, stroke + _REPEAT_GAP)
        if (other := chosen.get(word))
    )


def _proposal(
    utterance: Utterance, sentence: Sentence, found: Candidate, tokens: tuple[int, ...], intent: Intent
) -> Proposal:
    # A stroke falls on a stressed word, and a cue such as "in" has none of its own.
    stressed = [token for token in tokens if not sentence.has(token, "function")]
    stroke = found.stroke if found.pull >= _STRESSED else strongest(sentence, (found.stroke, *stressed))
    return Proposal.on(
        utterance,
        sentence.word_of[tokens[0]],
        sentence.word_of[tokens[-1]],
        intent.name,
        intent,
        stroke=sentence.word_of[stroke],
        type=intent.type,
        begin=found.sense.begin,
        end=found.sense.end,
        confidence=round(found.confidence, 3),
        reason=found.reason(sentence),
    )
