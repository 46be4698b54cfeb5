"""What a project's decisions say of its reviewer's taste."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from gesture_studio.domain.brief import Example, Marked
from gesture_studio.selection.builtin.candidates import Candidate
from gesture_studio.selection.builtin.cues import NOTHING
from gesture_studio.selection.builtin.english import Sentence, stem
from gesture_studio.selection.builtin.pull import strongest

_UNMARKED = 0.1
"""What it counts for that a cue was left without a gesture, where a rejection counts 1."""
_NOTICEABLE = 0.45
"""The claim from which a cue is taken to have been seen by whoever marked the utterance."""
_HABIT = 0.25
"""What the habit for a whole intent counts for against one decision on the very word."""
_Tally = defaultdict[str, float]


class Taste:
    """Counts of what became of each intent, and of each word with that intent: kept, refused, or given another.

    One decision settles a word. Two or three that agree settle a whole intent, and an accept undoes that.
    """

    def __init__(self, examples: Iterable[Example], cued: Callable[[Sentence], list[Candidate]]) -> None:
        self._by_intent: defaultdict[str, _Tally] = defaultdict(lambda: defaultdict(float))
        self._by_word: defaultdict[tuple[str, str], _Tally] = defaultdict(lambda: defaultdict(float))
        self.uncued: list[tuple[Example, Marked]] = []
        """Wanted gestures that no cue explains."""
        self._taught: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._passed_over: Counter[str] = Counter()
        for example in examples:
            sentence = Sentence(example.words)
            self._learn(example, sentence, cued(sentence))

    def _learn(self, example: Example, sentence: Sentence, candidates: list[Candidate]) -> None:
        decided: set[int] = set()
        for mark, proposed, outcome in _decisions(example):
            tokens = sentence.tokens_of(mark.first, mark.last)
            decided.update(tokens)
            found = _behind(mark, proposed, sentence, candidates)
            # A person's gesture has its stroke on its first word only by default.
            by_default = mark.stroke == mark.first and not proposed
            struck = tokens if by_default else sentence.tokens_of(mark.stroke, mark.stroke)
            token = found.stroke if found else strongest(sentence, tuple(struck))
            source, word = proposed or (found.intent_id if found else outcome), stem(sentence.tokens[token])
            self._by_intent[source][outcome] += 1
            self._by_word[source, word][outcome] += 1
            if not found and outcome != NOTHING:
                self.uncued.append((example, mark))
                if not sentence.has(token, "function"):
                    self._taught[word][outcome] += 1
        if example.complete:
            self._passed_over.update(stem(token) for at, token in enumerate(sentence.tokens) if at not in decided)
            for each in candidates:
                if each.claim > _NOTICEABLE and decided.isdisjoint(each.tokens):
                    self._by_word[each.intent_id, stem(sentence.tokens[each.stroke])][NOTHING] += _UNMARKED

    def taught(self, token: str) -> tuple[str, float] | None:
        """The intent that this word was given where no cue explained it, and how reliably."""
        if not self._taught or not (counts := self._taught.get(stem(token))):
            return None
        intent_id, count = counts.most_common(1)[0]
        return intent_id, count / (counts.total() + 0.3 + 3 * _UNMARKED * self._passed_over[stem(token)])

    def shift(self, candidate: Candidate, token: str) -> None:
        """Give a candidate the intent and the confidence that past decisions call for."""
        if not self._by_word:
            return
        own, word = candidate.intent_id, stem(token)
        shares = self._shares(own, word)
        chosen = max((each for each in shares if each != NOTHING), key=shares.__getitem__)
        candidate.favour = 1 - shares.get(NOTHING, 0)
        if (counts := self._by_word.get((own, word))) and (agreed := counts.get(chosen, 0)):
            candidate.fit += (1 - candidate.fit) * agreed / (sum(counts.values()) + 2)
            candidate.remark = "as chosen before"
        if chosen != own:
            candidate.favour *= 1 - self._shares(chosen, word).get(NOTHING, 0)
            candidate.intent_id, candidate.remark = chosen, "as relabelled before"
            candidate.sense = candidate.sense._replace(begin=None, end=None)

    def _shares(self, intent_id: str, word: str) -> dict[str, float]:
        habit = _habit(intent_id, self._by_intent.get(intent_id, {}))
        counts: dict[str, float] = self._by_word.get((intent_id, word), {})
        total = sum(counts.values()) + _HABIT
        return {each: (counts.get(each, 0) + _HABIT * habit.get(each, 0)) / total for each in habit | counts}


def _decisions(example: Example) -> Iterator[tuple[Marked, str | None, str]]:
    """Each gesture that was decided, the intent that a selector proposed for it, if any, and what it became."""
    refused = {(mark.first, mark.last): mark for mark in example.refused}
    for mark in example.gestures:
        if mark.intent_id:
            earlier = refused.pop((mark.first, mark.last), mark) if mark.origin == "suggested" else None
            yield mark, earlier.intent_id if earlier else None, mark.intent_id
    yield from ((mark, mark.intent_id, NOTHING) for mark in refused.values() if mark.intent_id)


def _behind(mark: Marked, proposed: str | None, sentence: Sentence, candidates: list[Candidate]) -> Candidate | None:
    """The cue that a decision was about."""

    def standing(each: Candidate) -> tuple[bool, bool, float]:
        struck = any(sentence.word_of[token] == mark.stroke for token in each.tokens)
        return each.intent_id == (proposed or mark.intent_id), struck and proposed is not None, each.claim

    inside = (each for each in candidates if mark.first <= sentence.word_of[each.stroke] <= mark.last)
    best = max(inside, key=standing, default=None)
    return best if best and standing(best) > (False, False, _NOTICEABLE) else None


def _habit(intent_id: str, counts: dict[str, float]) -> dict[str, float]:
    """How likely it is that the reviewer keeps an intent as a rule, refuses it as a rule, or puts another for it.

    These are log odds: each habit starts unlikely, and each decision that fits it is evidence. Keeping needs the
    least, since a reviewer who likes an intent still refuses its poor uses.
    """
    odds = {intent_id: 4.0 * counts.get(intent_id, 0)}
    for outcome, count in counts.items():
        if outcome != intent_id:
            odds[outcome] = 1.9 * count - 2.6 if outcome == NOTHING else 3.0 * count - 3.2
    most = max(odds.values())
    weights = {outcome: math.exp(each - most) for outcome, each in odds.items()}
    return {outcome: weight / sum(weights.values()) for outcome, weight in weights.items()}
