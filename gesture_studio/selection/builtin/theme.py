"""The theme of a sentence: the subjects of its main clauses."""

from gesture_studio.selection.builtin.english import Sentence

_LONGEST = 25
"""Tokens in a subject, or in what is set before it."""
_NO_SUBJECT = range(0)


def theme_words(sentence: Sentence) -> list[int]:
    """The indices of the words that say what the sentence is about. All the others are its rheme."""
    tokens: list[int] = []
    start: int | None = 0
    while start is not None:
        start = _past_opening(sentence, start)
        subject = _subject(sentence, start)
        tokens += subject
        start = _next_clause(sentence, max(start + 1, subject.stop + 1))
    return sorted({sentence.word_of[token] for token in tokens})


def _past_opening(sentence: Sentence, index: int) -> int:
    """Skip "and so", "you know," and any phrase or clause that is set before the subject."""
    while index < len(sentence) - 1:
        if _is_opener(sentence, index):
            index += 1
        elif _is_filler(sentence, index):
            index += 2
        elif (end := _end_of_adverbial(sentence, index) or _end_of_fronted(sentence, index)) is not None:
            index = end
        else:
            break
    return index


def _is_filler(sentence: Sentence, index: int) -> bool:
    return sentence.tokens[index : index + 2] in (["you", "know"], ["i", "mean"]) and sentence.pause[index + 1]


def _is_opener(sentence: Sentence, index: int) -> bool:
    token = sentence.tokens[index]
    if sentence.pause[index]:
        return sentence.has(index, "opener") or token.endswith("ly") or sentence.has(index + 1, "subject")
    if token in ("here", "right", "somewhere", "back", "early", "late"):
        return sentence.has(index + 1, "preposition") or sentence.has(index + 1, "opener")
    return sentence.has(index, "opener") and token not in ("no", "first", "second", "next")


def _end_of_adverbial(sentence: Sentence, start: int) -> int | None:
    """Past "every spring", "little by little" or "good evening,"."""
    tokens = sentence.tokens[start : start + 3]
    if len(tokens) < 3:
        return None
    if tokens[0] == tokens[2] and sentence.has(start + 1, "preposition"):
        return start + 3
    timed = tokens[0] in ("every", "each", "last", "next", "one", "this", "that", "good")
    follows = sentence.pause[start + 1] or sentence.has(start + 2, "det") or sentence.has(start + 2, "subject")
    return start + 2 if timed and sentence.inflects(start + 1, "when") and follows else None


def _end_of_fronted(sentence: Sentence, start: int) -> int | None:
    clause = sentence.has(start, "subordinator")
    marked = clause or sentence.has(start, "preposition")
    for index in range(start + 1, min(start + (_LONGEST if marked else 6), len(sentence))):
        timed = sentence.inflects(index - 1, "when") or sentence.tokens[index - 1] in ("ago", "later", "earlier")
        if sentence.pause[index - 1]:
            return index if marked or timed or sentence.has(index, "subject") else None
        verb = sentence.has(index, "auxiliary") if marked else _is_finite(sentence, index, start)
        if not clause and (verb or _is_pronoun(sentence, index - 1)):
            return None
        if _is_pronoun(sentence, index) and index > start + (3 if clause else 1) and (marked or timed):
            return index
        after_noun = timed or (not sentence.has(index - 1, "function") and not sentence.inflects(index - 1, "verb"))
        if marked and not clause and after_noun and sentence.has(index, "det") and sentence.tokens[index] != "that":
            return index
    return None


def _is_pronoun(sentence: Sentence, index: int) -> bool:
    """Whether there is a pronoun here that is a subject. "You" and "it" may also be objects."""
    if sentence.tokens[index] not in ("you", "it", "this", "that", "there"):
        return sentence.has(index, "subject")
    verb = index + 1
    while sentence.has(verb, "adverb"):
        verb += 1
    governed = sentence.has(index - 1, "preposition") and not sentence.opens(index)
    known = sentence.has(verb, "auxiliary") or (sentence.inflects(verb, "verb") and _is_finite(sentence, verb, index))
    return known and not governed and not sentence.pause[index]


def _is_finite(sentence: Sentence, index: int, start: int) -> bool:
    """Whether a token is a verb with a tense, whose subject might begin at `start`."""
    token, before = sentence.tokens[index], sentence.tokens[index - 1]
    if before == "to":
        return False
    if sentence.has(index, "auxiliary"):
        return token in ("is", "was") or not sentence.has(index - 1, "auxiliary")
    expects_noun = any(sentence.has(index - 1, each) for each in ("article", "possessive", "preposition", "auxiliary"))
    if expects_noun or token.endswith("ing") or sentence.has(index, "function"):
        return False
    if sentence.has(index - 1, "subject"):
        return True
    if sentence.has(index - 1, "coordinator") or before == "same":
        return False
    following = "" if sentence.pause[index] else sentence.tokens[index + 1]
    if following == "of" or (following and sentence.has(index + 1, "auxiliary") and before != "that"):
        return False
    if token.endswith("ed") and len(token) > 4:
        return following != "by" and before not in ("more", "most", "very", "well")
    if following.endswith("ed") and sentence.inflects(index + 1, "verb") and sentence.has(index, "verb"):
        return False
    takes_object = bool(following) and (sentence.has(index + 1, "det") or sentence.has(index + 1, "object"))
    if not sentence.inflects(index, "verb"):
        return takes_object and following != "that" and token.endswith("s") != before.endswith("s")
    plural = any(sentence.tokens[at].endswith("s") or sentence.has(at, "plural") for at in range(start, index))
    counted = sentence.has(index - 1, "det") and before not in ("this", "that")
    return not counted and (plural or takes_object or not sentence.has(index, "verb"))


def _subject(sentence: Sentence, start: int) -> range:
    """The tokens before the clause's own verb. A command has none."""
    if start >= len(sentence) or sentence.tokens[start] == "there":
        return _NO_SUBJECT
    if sentence.has(start, "subject"):
        return range(start, start + 1)
    if sentence.has(start, "auxiliary") or (sentence.has(start, "wh") and sentence.words[-1].endswith("?")):
        return _inverted_subject(sentence, start)
    governs = sentence.has(start + 1, "function") or sentence.has(start + 1, "object")
    commands = sentence.has(start, "verb") and governs and not sentence.pause[start]
    commands = commands and sentence.tokens[start + 1] not in ("of", "and")
    if (commands and not sentence.has(start + 1, "auxiliary")) or sentence.has(start, "subordinator"):
        return _NO_SUBJECT
    inner = sentence.has(start, "wh")
    verb = None
    for index in range(start + 1, min(start + _LONGEST, len(sentence))):
        if _is_finite(sentence, index, start):
            verb = index
            if not inner:
                break
            inner = False
        elif _is_filler(sentence, index):
            break
        elif sentence.opens(index) and not inner and sentence.has(index, "subject"):
            # What came before had no verb, so it was an aside or a name called out.
            return range(index, index + 1)
        elif sentence.has(index, "relative") or _is_pronoun(sentence, index):
            inner = True
    if verb is None:
        return _NO_SUBJECT
    while verb - 1 > start and sentence.has(verb - 1, "adverb"):
        verb -= 1
    return range(start, verb)


def _inverted_subject(sentence: Sentence, start: int) -> range:
    """In a question, the subject follows the auxiliary."""
    verb = next((index for index in range(start, start + 4) if sentence.has(index, "auxiliary")), len(sentence))
    first = verb + 1 + sentence.has(verb + 1, "adverb")
    last = first + (sentence.has(first, "article") or sentence.has(first, "possessive"))
    commands = verb == start and not sentence.words[-1].endswith("?") and not sentence.has(first, "subject")
    return _NO_SUBJECT if commands or last >= len(sentence) else range(first, last + 1)


def _next_clause(sentence: Sentence, start: int) -> int | None:
    """Where the next main clause begins."""
    for index in range(start, len(sentence) - 1):
        joined = sentence.has(index - 1, "coordinator")
        if not (joined or sentence.opens(index)) or sentence.has(index, "coordinator"):
            continue
        paused = sentence.opens(index - 1) or sentence.tokens[index - 1] == "but" or sentence.has(index, "det")
        stopped = sentence.words[sentence.word_of[index - 1]].endswith((";", ":", ".", "?", "!", "-", "—"))
        if _is_pronoun(sentence, index) or stopped:
            return index
        if joined and paused and not sentence.inflects(index, "verb"):
            return index
    return None
