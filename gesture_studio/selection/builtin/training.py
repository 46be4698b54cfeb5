"""Rebuilds the head from the lexicon and the examples: `python -m gesture_studio.selection.builtin.training`."""

import io
import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gesture_studio.domain.words import split_words
from gesture_studio.files import shipped, write_whole
from gesture_studio.selection.builtin.cues import NOTHING, STRENGTHS, lexicon, shipped_cues, winners
from gesture_studio.selection.builtin.encoder import encoder_files
from gesture_studio.selection.builtin.english import FOLDER, Sentence, bases
from gesture_studio.selection.builtin.head import ARRAYS, WEIGHTS, Head, softmax
from gesture_studio.selection.builtin.pull import COMMON, WORDS, gesture_counts
from gesture_studio.selection.builtin.reading import Reader, Vectors, load_reader

_WORD_COUNT = 12_000
_STEPS = 250
_DECAY = 1e-5


class Row(NamedTuple):
    features: Vectors
    sense: str
    weight: float


def shipped_examples() -> Iterator[tuple[str, str]]:
    """Each sense with a sentence, whose phrase is in square brackets."""
    for path in sorted((FOLDER / "examples").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            sense, _, text = line.rpartition(": ")
            yield sense or path.stem, text
    for intent in json.loads((shipped("resources") / "repertoires" / "general.json").read_bytes())["intents"]:
        for example in intent["examples"]:
            yield intent["id"], example["text"].replace(example["phrase"], f"[{example['phrase']}]", 1)


def _plain(text: str) -> str:
    return text.replace("[", "").replace("]", "")


def _example_rows(reader: Reader, sense: str, text: str) -> Iterator[Row]:
    ends = [index for index, word in enumerate(split_words(text)) for mark in "[]" if mark in word]
    phrase = range(ends[0], ends[-1] + 1) if ends else range(0)
    sentence = Sentence(split_words(_plain(text)))
    reading = reader.read(sentence.words)

    def row(words: list[int], label: str, weight: float) -> Row:
        return Row(np.concatenate([reading.words[words].mean(axis=0), reading.whole]), label, weight)

    if phrase:
        yield row(list(phrase), sense, 1.0)
    cued: set[int] = set()
    for match in winners(lexicon().find(sentence)):
        words = [sentence.word_of[token] for token in match.tokens]
        cued.update(words)
        if any(word in phrase for word in words):
            if match.cue.sense.name == sense:
                yield row(words, sense, 1.0)
        elif match.cue.strength < STRENGTHS["likely"] or sense == NOTHING:
            yield row(words, NOTHING, 1.0 if sense == NOTHING else 0.4)
    for word in range(len(sentence.words)):
        if word not in cued and word not in phrase:
            yield row([word], NOTHING, 0.3 if sense == NOTHING else 0.15)


def _cue_rows(reader: Reader) -> Iterator[Row]:
    """The lexicon's plain phrases, so that the head knows words that no example has."""
    for cue in shipped_cues():
        words = [slot.split("|")[0].strip("=?") for slot in cue.slots if slot[0] not in ".^$!<>"]
        if cue.strength >= STRENGTHS["likely"] and all(map(str.isalpha, words)):
            reading = reader.read(words)
            yield Row(np.concatenate([reading.words.mean(axis=0), reading.whole]), cue.sense.name, 0.25)


def _fit(rows: list[Row], senses: list[str]) -> Vectors:
    """Multinomial logistic regression, by Adam from zero, so the same rows give the same weights."""
    features = np.stack([np.append(row.features, np.float32(1)) for row in rows])
    wanted = np.eye(len(senses), dtype=np.float32)[[senses.index(row.sense) for row in rows]]
    share = np.array([[row.weight] for row in rows], np.float32) / sum(row.weight for row in rows)
    weights = np.zeros((features.shape[1], len(senses)), np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):
        slope = features.T @ ((softmax(features @ weights) - wanted) * share) + _DECAY * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= 0.15 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return weights


def train(reader: Reader) -> Head:
    examples = list(shipped_examples())
    rows = [row for sense, text in examples for row in _example_rows(reader, sense, text)]
    wholes = [Row(reader.read(split_words(_plain(text))).whole, sense, 1.0) for sense, text in examples]
    cues = list(_cue_rows(reader))
    rows += cues
    wholes += [row._replace(features=np.split(row.features, 2)[1]) for row in cues]
    senses = sorted({row.sense for row in rows})
    weights = _fit(rows, senses)
    phrase, sentence = np.split(weights[:-1], 2)
    taught = frozenset(_plain(text) for _, text in examples)
    return Head(senses, phrase, sentence, weights[-1], _fit(wholes, senses), taught)


def _word_table(reader: Reader) -> str:
    """Spread the gesture counts to words of like meaning, by ridge regression on the words' vectors."""
    counts, words = gesture_counts(), reader.commonest(_WORD_COUNT)
    taught = sorted({*counts, *(word for word in words[:COMMON] if bases(word).isdisjoint(counts))})
    vectors = {word: reader.read([word]).whole for word in {*words, *taught}}
    features = np.stack([vectors[word] for word in taught])
    wanted = np.log1p([counts.get(word, 0) for word in taught])
    centre = features.mean(axis=0)
    features -= centre
    weights = np.linalg.solve(features.T @ features + np.eye(len(centre)), features.T @ (wanted - wanted.mean()))
    return "".join(f"{word} {max(0, (vectors[word] - centre) @ weights + wanted.mean()):.1f}\n" for word in words)


def main() -> None:
    if (files := encoder_files()) is None:
        raise SystemExit("The encoder is missing. Run: gesture-studio download")
    reader = load_reader(*files)
    write_whole(WORDS, _word_table(reader).encode())
    head = train(reader)
    stored = io.BytesIO()
    halves = {name: getattr(head, name).astype(np.float16) for name in ARRAYS}
    np.savez_compressed(stored, senses=head.senses, taught=sorted(head.taught), **halves)
    write_whole(WEIGHTS, stored.getvalue())


if __name__ == "__main__":
    main()
