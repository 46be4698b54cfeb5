"""From candidates to proposals: the best that the speaker's rate and hands allow."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from gesture_studio.domain.forbidden import forbidden
from gesture_studio.domain.repertoire import Intent, Speaker
from gesture_studio.domain.run import Proposal
from gesture_studio.domain.schedule import allowance
from gesture_studio.domain.transcript import Utterance
from gesture_studio.selection.builtin.candidates import PLAIN, Candidate
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.phrasing import phrase, stroke
from gesture_studio.selection.builtin.pull import pull

_STROKE_GAP, _REPEAT_GAP = 3, 8
"""Words from one stroke to the next, which the hands need, and to the next of the very same gesture."""
_SAFE_GAP = 5
"""The same for a more confident gesture, which would be played in place of the better claim if the two collided."""
_CLEAR = 0.6
"""The fit of an image that can draw on the other words of its phrase."""
_LEAST_FURTHER = 0.4
"""The claim or the confidence that any gesture after an utterance's first must have."""


def choose(
    utterance: Utterance,
    sentence: Sentence,
    candidates: list[Candidate],
    speaker: Speaker,
    intents: Mapping[str, Intent],
) -> list[Proposal]:
    """The best candidates that leave each other room, in spoken order."""
    barred = cache(lambda intent_id: forbidden(sentence.words, speaker.never_on + intents[intent_id].never_on))
    chosen: dict[int, Candidate] = {}
    taken: set[int] = set()
    # A cue such as "room in this" needs the word after it.
    nouns: set[int] = set()
    room = allowance(len(sentence.words), speaker)
    widened = (_with_its_phrase(sentence, each) for each in candidates)
    for each in sorted(widened, key=lambda each: (each.fallback, -each.claim)):
        if len(chosen) == room:
            break
        words = range(sentence.word_of[each.tokens[0]], sentence.word_of[each.tokens[-1]] + 1)
        plain = each.sense.name == "beat" and all(each.confidence <= other.confidence for other in chosen.values())
        needless = chosen and (plain or each.fallback or max(each.claim, each.confidence) < _LEAST_FURTHER)
        free = taken.isdisjoint(words) and nouns.isdisjoint(words) and barred(each.intent_id).isdisjoint(words)
        if needless or not free:
            continue
        # A long cue can strike later, to leave the hands time for the gesture before it.
        later = (token for token in each.tokens if token > each.stroke)
        for struck in (each.stroke, *later):
            if not _crowds(each, sentence.word_of[struck], chosen):
                chosen[sentence.word_of[struck]] = replace(each, stroke=struck)
                taken.update(words)
                if sentence.has(each.tokens[-1], "det") and not sentence.pause[each.tokens[-1]]:
                    nouns.add(words.stop)
                break
    proposals = []
    for _, each in sorted(chosen.items()):
        own = {sentence.word_of[token] for token in each.tokens}
        tokens = phrase(sentence, each, (taken - own) | barred(each.intent_id))
        taken.update(sentence.word_of[token] for token in tokens)
        proposals.append(_proposal(utterance, sentence, each, tokens, intents[each.intent_id]))
    return proposals


def _with_its_phrase(sentence: Sentence, candidate: Candidate) -> Candidate:
    """An image draws on any word of its phrase: "a huge stride" is Progress that strikes on "huge"."""
    if candidate.vividness == PLAIN or candidate.fit < _CLEAR:
        return candidate
    drawn = pull(sentence, stroke(sentence, candidate, phrase(sentence, candidate, ())))
    return replace(candidate, pull=drawn) if drawn > candidate.pull else candidate


def _crowds(candidate: Candidate, struck: int, chosen: Mapping[int, Candidate]) -> bool:
    return any(
        abs(word - struck) < (_SAFE_GAP if candidate.confidence > other.confidence else _STROKE_GAP)
        or (other.intent_id, other.sense.end) == (candidate.intent_id, candidate.sense.end)
        for word in range(struck - _REPEAT_GAP + 1, struck + _REPEAT_GAP)
        if (other := chosen.get(word))
    )


def _proposal(utterance: Utterance, sentence: Sentence, found: Candidate, tokens: range, intent: Intent) -> Proposal:
    struck = stroke(sentence, found, tokens)
    found = replace(found, pull=max(found.pull, pull(sentence, struck)))
    return Proposal.on(
        utterance,
        sentence.word_of[tokens[0]],
        sentence.word_of[tokens[-1]],
        intent.name,
        intent,
        stroke=sentence.word_of[struck],
        type=intent.type,
        begin=found.sense.begin,
        end=found.sense.end,
        confidence=round(found.confidence, 3),
        reason=found.reason(sentence),
    )
