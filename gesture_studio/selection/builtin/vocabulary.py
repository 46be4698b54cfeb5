"""A repertoire's cues: the lexicon's, for the intents that it knows, and those that the user gave."""

from collections.abc import Iterator, Sequence

from gesture_studio.domain.repertoire import Intent, intent_named
from gesture_studio.domain.words import split_words
from gesture_studio.selection.builtin.candidates import Candidate, from_match
from gesture_studio.selection.builtin.cues import NOTHING, STRENGTHS, Cue, Cues, Sense, lexicon, literal_cue, winners
from gesture_studio.selection.builtin.english import Sentence


class Vocabulary:
    def __init__(self, intents: Sequence[Intent]) -> None:
        by_id = {intent.id: intent for intent in intents}
        known = {name: by_id.get(name) or intent_named(intents, name) for name in lexicon().senses - {NOTHING}}
        self.by_sense = {name: intent.id for name, intent in known.items() if intent}
        """The intent for each of the lexicon's senses: the one with that id, or else with that name or alias."""
        self._given = Cues(cue for intent in intents for cue in self._own_cues(intent))

    def _own_cues(self, intent: Intent) -> Iterator[Cue]:
        phrases = [(phrase, "sure", "a cue phrase of") for phrase in intent.cues]
        phrases += [(example.phrase, "likely", "as in an example of") for example in intent.examples]
        if intent.id not in self.by_sense.values():
            phrases.append((intent.name, "maybe", "the name of"))
        for phrase, grade, source in phrases:
            sentence = Sentence(split_words(phrase))
            plain = all(sentence.has(token, "function") for token in range(len(sentence)))
            if len(sentence) and (grade == "sure" or not plain) and not self._in_lexicon(sentence, intent):
                yield literal_cue(sentence, Sense(intent.id, f"{source} {intent.name}"), STRENGTHS[grade])

    def _in_lexicon(self, phrase: Sentence, intent: Intent) -> bool:
        """Such a phrase is left to the lexicon, which knows where it has another sense."""
        return intent.id in self.by_sense.values() and any(
            self.by_sense.get(match.cue.sense.name) == intent.id and match.cue.strength >= STRENGTHS["likely"]
            for match in winners(lexicon().find(phrase))
        )

    def find(self, sentence: Sentence) -> tuple[list[Candidate], set[int]]:
        """The candidates, and the tokens that belong to a look-alike or to a sense outside the repertoire."""
        candidates, silenced = [], set[int]()
        for match in winners([*lexicon().find(sentence), *self._given.find(sentence)]):
            name = match.cue.sense.name
            if intent_id := name if match.cue.given else self.by_sense.get(name):
                candidates.append(from_match(sentence, match, intent_id))
            else:
                silenced.update(match.tokens)
        return candidates, silenced
