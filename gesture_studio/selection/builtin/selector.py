"""The built-in selector."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from gesture_studio.domain.brief import Brief
from gesture_studio.domain.forbidden import forbidden
from gesture_studio.domain.run import Proposal, Reply, Run
from gesture_studio.domain.schedule import allowance
from gesture_studio.domain.transcript import Utterance
from gesture_studio.selection.builtin import encoder
from gesture_studio.selection.builtin.candidates import Candidate, phrase
from gesture_studio.selection.builtin.cues import Sense
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.language import is_english
from gesture_studio.selection.builtin.pull import pull, strongest
from gesture_studio.selection.builtin.taste import Taste
from gesture_studio.selection.builtin.theme import theme_words
from gesture_studio.selection.builtin.vocabulary import Vocabulary

_NO_ENCODER = (
    "The encoder is not installed, so these suggestions come from cue phrases alone. "
    "Choose Suggest > Download the encoder, or run: gesture-studio download"
)
_NOT_ENGLISH = "This text is not English, so the built-in selector suggests nothing for it."
_MOST_EXAMPLES = 1500
"""Only the last so many utterances that were worked on are learned from, which bounds the time that it takes."""
_STROKE_GAP = 3
"""Words from one stroke to the next. The hands need about that long."""
_LEAST_FIT = 0.15
_LEAST_FURTHER = 0.4
"""The confidence that any gesture after an utterance's first must have."""
_STRESSED, _DRAWING = 0.5, 0.6
"""The pull of a word that can carry a stroke, and of one that gets a beat whatever it means."""
_BEAT_FIT = 0.25
_BEAT_WORDS = 4
"""An utterance of this length gets a beat if it gets nothing else."""


class BuiltinSelector:
    """Finds cues, weighs them in context and by the reviewer's taste, and keeps the best that the rate allows."""

    def __init__(self, brief: Brief) -> None:
        intents = [intent for intent in brief.intents if not intent.retired]
        self._speaker = brief.speaker
        self._intents = {intent.id: intent for intent in intents}
        self._depicting = {intent.id for intent in intents if intent.type != "beat"}
        self._vocabulary = Vocabulary(intents)
        self._taste = Taste(brief.examples[-_MOST_EXAMPLES:], lambda sentence: self._vocabulary.find(sentence)[0])
        self._context = None
        self.model, self.notice = "cues", _NO_ENCODER
        if files := encoder.encoder_files():
            from gesture_studio.selection.builtin.context import Context

            uncued = [(example, mark) for example, mark in self._taste.uncued if mark.intent_id in self._depicting]
            self._context = Context(files, intents, self._vocabulary.by_sense, uncued)
            self.model, self.notice = f"cues and {encoder.NAME}", ""

    def select(self, run: Run, utterance: Utterance, previous: str = "") -> Reply:
        started = time.perf_counter()
        sentence = Sentence([word.text for word in utterance.words])
        if not is_english(sentence):
            return Reply.to(run, utterance, notice=_NOT_ENGLISH, latency=time.perf_counter() - started)
        theme = theme_words(sentence)
        proposals = self._choose(utterance, sentence, self._candidates(sentence))
        theme_ids = [utterance.words[index].id for index in theme]
        return Reply.to(run, utterance, proposals=proposals, theme=theme_ids, latency=time.perf_counter() - started)

    def _candidates(self, sentence: Sentence) -> list[Candidate]:
        candidates, silenced = self._vocabulary.find(sentence)
        if self._context:
            candidates += self._context.weigh(sentence, candidates, silenced)
        _corroborate(candidates)
        candidates += self._taught(sentence)
        candidates += self._beats(sentence, silenced)
        for each in candidates:
            self._taste.shift(each, sentence.tokens[each.stroke])
        return [
            each
            for each in candidates
            if each.fit >= _LEAST_FIT and each.favour >= 0.4 and each.intent_id in self._intents
        ]

    def _taught(self, sentence: Sentence) -> Iterator[Candidate]:
        for index, token in enumerate(sentence.tokens):
            if (taught := self._taste.taught(token)) and taught[0] in self._depicting:
                sense = Sense(taught[0], "this word has had this gesture in the project")
                yield Candidate(taught[0], sense, (index,), index, taught[1], 0.9, given=True)

    def _beats(self, sentence: Sentence, silenced: set[int]) -> Iterator[Candidate]:
        """Beats on words that draw a gesture whatever they mean, and as a last resort on the weightiest word."""
        beat = self._vocabulary.by_sense.get("beat")
        if beat is None:
            return
        for index in range(len(sentence)):
            if pull(sentence, index) >= _DRAWING and index not in silenced:
                sense = Sense("beat", "a word that speakers often gesture on")
                yield Candidate(beat, sense, (index,), index, _BEAT_FIT, pull(sentence, index))
        free = tuple(index for index in range(len(sentence)) if index not in silenced)
        if free and len(sentence.words) >= _BEAT_WORDS:
            index = strongest(sentence, free)
            sense = Sense("beat", "the weightiest word of a sentence with no image")
            yield Candidate(beat, sense, (index,), index, _BEAT_FIT, pull(sentence, index), fallback=True)

    def _choose(self, utterance: Utterance, sentence: Sentence, candidates: list[Candidate]) -> list[Proposal]:
        """The most confident candidates that leave each other room, in spoken order."""
        barred = cache(lambda phrases: forbidden(sentence.words, self._speaker.never_on + phrases))
        chosen: dict[int, Candidate] = {}
        taken: set[int] = set()
        near: set[int] = set()
        ranked = sorted(candidates, key=lambda each: (each.fallback, -each.confidence))
        for each in ranked:
            if len(chosen) == allowance(len(sentence.words), self._speaker):
                break
            words = range(sentence.word_of[each.tokens[0]], sentence.word_of[each.tokens[-1]] + 1)
            stroke = sentence.word_of[each.stroke]
            if (
                stroke in near
                or (chosen and (each.sense.name == "beat" or each.confidence < _LEAST_FURTHER))
                or not taken.isdisjoint(words)
            ):
                continue
            if barred(self._intents[each.intent_id].never_on).isdisjoint(words):
                chosen[words.start] = each
                taken.update(words)
                near.update(range(stroke - _STROKE_GAP + 1, stroke + _STROKE_GAP))
        proposals = []
        for _, each in sorted(chosen.items()):
            own = {sentence.word_of[token] for token in each.tokens}
            tokens = phrase(sentence, each, (taken - own) | barred(self._intents[each.intent_id].never_on))
            taken.update(sentence.word_of[token] for token in tokens)
            proposals.append(self._proposal(utterance, sentence, each, tokens))
        return proposals

    def _proposal(
        self, utterance: Utterance, sentence: Sentence, found: Candidate, tokens: tuple[int, ...]
    ) -> Proposal:
        # A stroke falls on a stressed word, and a cue such as "in" has none of its own.
        stressed = tuple(token for token in tokens if not sentence.has(token, "function"))
        stroke = strongest(sentence, stressed) if stressed and found.pull < _STRESSED else found.stroke
        intent = self._intents[found.intent_id]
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


def _corroborate(candidates: list[Candidate]) -> None:
    """Two cues of one sense, such as "then" and "now", say more than either does."""
    by_intent = defaultdict(list)
    for each in candidates:
        by_intent[each.intent_id].append(each)
    for group in by_intent.values():
        best = max(group, key=lambda each: each.fit)
        second = max((each.fit for each in group if set(best.tokens).isdisjoint(each.tokens)), default=0)
        best.fit += (1 - best.fit) * second / 2
