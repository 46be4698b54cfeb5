"""The theme of a sentence: the subjects of its main clauses."""

from gesture_studio.selection.builtin.english import Sentence

_LONGEST_SUBJECT = 14


def theme_words(sentence: Sentence) -> list[int]:
    """The indices of the words that say what the sentence is about. All the others are its rheme."""
    tokens: list[int] = []
    start: int | None = 0
    while start is not None:
        start = _past_opening(sentence, start)
        subject = _subject(sentence, start, cautious=bool(tokens))
        tokens += subject
        start = _next_clause(sentence, start + len(subject))
    return sorted({sentence.word_of[token] for token in tokens})


def _past_opening(sentence: Sentence, index: int) -> int:
    """Skip "and so", "you know," and any phrase or clause that is set before the subject."""
    while index < len(sentence) - 1:
        if _is_opener(sentence, index):
            index += 1
        elif sentence.tokens[index : index + 2] in (["you", "know"], ["i", "mean"]) and sentence.pause[index + 1]:
            index += 2
        elif (end := _end_of_fronted(sentence, index)) is not None:
            index = end
        else:
            break
    return index


def _is_opener(sentence: Sentence, index: int) -> bool:
    if sentence.pause[index]:
        return sentence.has(index, "opener") or not sentence.has(index, "function")
    return sentence.has(index, "opener") and sentence.tokens[index] not in ("no", "first", "second", "next")


def _end_of_fronted(sentence: Sentence, start: int) -> int | None:
    clause = sentence.has(start, "subordinator")
    marked = clause or sentence.has(start, "preposition")
    for index in range(start + 1, min(start + (25 if marked else 5), len(sentence))):
        timed = sentence.inflects(index - 1, "when") or sentence.tokens[index - 1] in ("ago", "later", "earlier")
        if not marked and (_is_finite(sentence, index) or sentence.has(index - 1, "subject")):
            return None
        if sentence.pause[index - 1]:
            return index if marked or timed or sentence.has(index, "subject") else None
        if (marked or timed) and _is_pronoun(sentence, index) and index > start + (3 if clause else 1):
            return index
    return None


def _is_pronoun(sentence: Sentence, index: int) -> bool:
    """Whether a pronoun is a subject here. "You" and "it" may also be objects."""
    if sentence.tokens[index] in ("you", "it", "this", "that", "there"):
        return _is_finite(sentence, _past_adverbs(sentence, index + 1)) and not sentence.pause[index]
    return sentence.has(index, "subject")


def _past_adverbs(sentence: Sentence, index: int) -> int:
    while sentence.has(index, "adverb"):
        index += 1
    return index


def _is_finite(sentence: Sentence, index: int) -> bool:
    if index >= len(sentence) or sentence.tokens[index - 1] == "to":
        return False
    if sentence.has(index, "auxiliary"):
        return True
    token = sentence.tokens[index]
    noun_place = sentence.has(index - 1, "article") or sentence.has(index - 1, "possessive")
    if noun_place or sentence.has(index - 1, "preposition") or token.endswith("ing"):
        return False
    if sentence.has(index - 1, "subject"):
        return not sentence.has(index, "function")
    follower = "" if sentence.pause[index] else sentence.tokens[index + 1]
    if follower in ("of", "by") or (follower and sentence.has(index + 1, "auxiliary")):
        return False
    if token.endswith("ed") and len(token) > 4:
        return True
    before = sentence.tokens[index - 1]
    agrees = before.endswith(("s", "ly")) or before in ("people", "children", "men", "women", "who", "that", "they")
    agrees |= not sentence.pause[index] and (sentence.has(index + 1, "det") or sentence.has(index + 1, "object"))
    return sentence.inflects(index, "verb") and (
        agrees or sentence.has(index - 1, "adverb") or not sentence.has(index, "verb")
    )


def _subject(sentence: Sentence, start: int, *, cautious: bool) -> range:
    """The tokens before the clause's own verb. A command has none."""
    nothing = range(0)
    if start >= len(sentence) or sentence.tokens[start] == "there":
        return nothing
    if sentence.has(start, "subject"):
        return range(start, start + 1)
    asking = next((at for at in range(start, start + 3) if sentence.has(at, "auxiliary")), None)
    if asking is not None and (asking == start or sentence.has(start, "wh")):
        inverted = _past_adverbs(sentence, asking + 1)
        return range(inverted, inverted + 1) if sentence.has(inverted, "subject") else nothing
    if sentence.has(start, "preposition") or sentence.has(start, "subordinator"):
        return nothing
    if sentence.has(start, "verb") and not _is_finite(sentence, start + 1):
        return nothing
    owed = int(sentence.has(start, "wh"))
    for index in range(start + 1, min(start + (6 if cautious else _LONGEST_SUBJECT), len(sentence))):
        helped = sentence.has(index - 1, "auxiliary") and sentence.tokens[index] not in ("is", "was")
        if _is_finite(sentence, index) and not helped:
            if not owed:
                while index - 1 > start and sentence.has(index - 1, "adverb"):
                    index -= 1
                return range(start, index)
            owed = 0
        elif sentence.tokens[index] in ("who", "that", "which", "where") or sentence.has(index, "subject"):
            owed |= not sentence.has(index - 1, "preposition") or sentence.tokens[index] == "which"
    return nothing


def _next_clause(sentence: Sentence, start: int) -> int | None:
    """Where the next coordinated clause begins."""
    for index in range(start + 2, len(sentence) - 1):
        joined = sentence.has(index - 1, "coordinator")
        if not (joined or sentence.opens(index)) or sentence.has(index, "coordinator"):
            continue
        paused = sentence.opens(index - 1) or sentence.tokens[index - 1] == "but"
        stopped = sentence.words[sentence.word_of[index - 1]].endswith((";", ":", ".", "?", "!", "-", "—"))
        if _is_pronoun(sentence, index) or (joined and paused) or stopped:
            return index
    return None
