"""The built-in selector."""

import time

from gesture_studio.domain.brief import Brief
from gesture_studio.domain.forbidden import forbidden
from gesture_studio.domain.run import Proposal, Reply, Run
from gesture_studio.domain.schedule import allowance
from gesture_studio.domain.transcript import Utterance
from gesture_studio.selection.builtin.candidates import from_match, phrase_end
from gesture_studio.selection.builtin.cues import Cues, Sense, lexicon, literal_cue, winners
from gesture_studio.selection.builtin.english import Sentence
from gesture_studio.selection.builtin.language import is_english
from gesture_studio.selection.builtin.theme import theme_words


class BuiltinSelector:
    def __init__(self, brief: Brief) -> None:
        self.model = "cues"
        self.notice = ""
        self._speaker = brief.speaker
        self._intents = {intent.id: intent for intent in brief.intents if not intent.retired}
        cues = (
            literal_cue(phrase, Sense(intent.id, f"a cue phrase of {intent.name}"), 0.95)
            for intent in self._intents.values()
            for phrase in intent.cues
        )
        self._cues = Cues(filter(None, cues))

    def select(self, run: Run, utterance: Utterance, previous: str = "") -> Reply:
        started = time.perf_counter()
        words = [word.text for word in utterance.words]
        sentence = Sentence(words)
        if not is_english(sentence):
            return Reply.to(run, utterance, notice="This text is not English, so no gestures were suggested.")
        matches = winners([*lexicon().find(sentence), *self._cues.find(sentence)])
        proposals: dict[int, Proposal] = {}
        for each in sorted((from_match(sentence, match) for match in matches), key=lambda each: -each.confidence):
            intent = self._intents.get(each.sense.name)
            if not intent or len(proposals) >= allowance(len(words), self._speaker):
                continue
            first, last = sentence.word_of[each.tokens[0]], sentence.word_of[phrase_end(sentence, each)]
            if forbidden(words, self._speaker.never_on + intent.never_on).isdisjoint(range(first, last + 1)):
                proposals[first] = Proposal.on(
                    utterance,
                    first,
                    last,
                    intent.name,
                    intent,
                    stroke=sentence.word_of[each.stroke],
                    confidence=round(each.confidence, 3),
                    reason=each.sense.means,
                    type=intent.type,
                )
        theme = [utterance.words[index].id for index in theme_words(sentence)]
        ordered = [proposals[first] for first in sorted(proposals)]
        return Reply.to(run, utterance, proposals=ordered, theme=theme, latency=time.perf_counter() - started)
