"""What a project's decisions say of its reviewer's taste."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from gesture_studio.domain.brief import Example, Marked
from gesture_studio.selection.builtin.candidates import Candidate
from gesture_studio.selection.builtin.cues import NOTHING
from gesture_studio.selection.builtin.english import Sentence, stem
from gesture_studio.selection.builtin.pull import strongest

_UNMARKED = 0.1
"""What it counts for that a cue was left without a gesture, where a rejection counts 1."""
_NOTICEABLE = 0.45
"""The confidence from which a cue is taken to have been seen by whoever marked the utterance."""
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
        wanted = [(mark, mark.intent_id) for mark in example.gestures if mark.intent_id]
        refused = [(mark, NOTHING) for mark in example.refused if mark.intent_id]
        for mark, outcome in (*wanted, *refused):
            tokens = sentence.tokens_of(mark.first, mark.last)
            if outcome == NOTHING and any(other.stroke == mark.stroke for other, _ in wanted):
                continue
            decided.update(tokens)
            if found := _behind(mark, sentence, candidates):
                self._count(found.intent_id, sentence.tokens[found.stroke], outcome)
                continue
            # A stroke on the first word is only the default.
            struck = tokens if mark.stroke == mark.first else sentence.tokens_of(mark.stroke, mark.stroke)
            token = strongest(sentence, tuple(struck))
            earlier = next((other for other, _ in refused if other.stroke == mark.stroke), mark)
            self._count(earlier.intent_id or outcome, sentence.tokens[token], outcome)
            if outcome != NOTHING:
                self.uncued.append((example, mark))
                if not sentence.has(token, "function"):
                    self._taught[stem(sentence.tokens[token])][outcome] += 1
        if example.complete:
            self._passed_over.update(stem(token) for at, token in enumerate(sentence.tokens) if at not in decided)
            for each in candidates:
                if each.confidence > _NOTICEABLE and decided.isdisjoint(each.tokens):
                    self._by_word[each.intent_id, stem(sentence.tokens[each.stroke])][NOTHING] += _UNMARKED

    def _count(self, intent_id: str, token: str, outcome: str) -> None:
        self._by_intent[intent_id][outcome] += 1
        self._by_word[intent_id, stem(token)][outcome] += 1

    def taught(self, token: str) -> tuple[str, float] | None:
        """The intent that this word was given where no cue explained it, and how reliably."""
        if not self._taught or not (counts := self._taught.get(stem(token))):
            return None
        intent_id, count = counts.most_common(1)[0]
        return intent_id, count / (counts.total() + 0.3 + 3 * _UNMARKED * self._passed_over[stem(token)])

    def shift(self, candidate: Candidate, token: str) -> None:
        """Give a candidate the intent and the confidence that past decisions call for."""
        own = candidate.intent_id
        shares = _habit(own, self._by_intent.get(own, {}))
        if counts := self._by_word.get((own, stem(token))):
            total = sum(counts.values()) + 0.25
            shares = {each: (counts.get(each, 0) + 0.25 * shares.get(each, 0)) / total for each in shares | counts}
        chosen = max((each for each in shares if each != NOTHING), key=shares.__getitem__)
        if counts and (agreed := counts.get(chosen, 0)):
            candidate.fit += (1 - candidate.fit) * agreed / (sum(counts.values()) + 2)
            candidate.remark = "as chosen before"
        candidate.favour = 1 - shares.get(NOTHING, 0)
        if chosen != own:
            candidate.intent_id, candidate.remark = chosen, "as relabelled before"
            candidate.sense = candidate.sense._replace(begin=None, end=None)


def _behind(mark: Marked, sentence: Sentence, candidates: list[Candidate]) -> Candidate | None:
    """The candidate that a decision was about."""

    def struck(candidate: Candidate) -> bool:
        return any(sentence.word_of[token] == mark.stroke for token in candidate.tokens)

    inside = [each for each in candidates if mark.first <= sentence.word_of[each.stroke] <= mark.last]
    likely = [
        each
        for each in inside
        if each.intent_id == mark.intent_id
        or (struck(each) and mark.origin == "suggested")
        or each.confidence > _NOTICEABLE
    ]
    return max(likely, key=lambda each: (each.intent_id == mark.intent_id, struck(each), each.confidence), default=None)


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
