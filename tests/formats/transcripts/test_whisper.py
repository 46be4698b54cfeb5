import json

import pytest

from gesture_studio.domain.errors import UserError
from tests.formats.transcripts.reading_samples import SAMPLES, read_file, said, texts, word_times


def read_json(folder, data):
    return read_file(folder, "a.json", json.dumps(data))


def timed(key, *words):
    return [{key: text, "start": index / 2, "end": index / 2 + 0.5} for index, text in enumerate(words)]


@pytest.mark.parametrize(
    "data",
    [
        {"segments": [{"text": " A well-known fund.", "words": timed("word", " A", " well", "-known", " fund.")}]},
        {"segments": [{"words": timed("text", " A", " well", "-known", " fund.")}]},
        {"text": "A well-known fund.", "words": timed("word", "A", "well", "known", "fund")},
        {
            "output": {
                "chunks": [
                    {"text": w["w"], "timestamp": [w["start"], w["end"]]}
                    for w in timed("w", " A", " well", "-known", " fund.")
                ]
            }
        },
        {
            "transcription": [
                {"text": w["w"], "offsets": {"from": int(w["start"] * 1000), "to": int(w["end"] * 1000)}}
                for w in timed("w", " A", " well", "-known", " fund", ".", " (", "upbeat", " music", ")")
            ]
        },
    ],
)
def test_pieces_of_a_word_become_one_word_with_its_times(tmp_path, data):
    assert word_times(read_json(tmp_path, data)) == [("A", 0, 0.5), ("well-known", 0.5, 1.5), ("fund.", 1.5, 2)]


def test_whisperx_speakers_change_within_a_segment_and_numerals_stay_untimed(tmp_path):
    words = [
        {"word": "Take", "start": 1.0, "end": 1.4, "speaker": "A"},
        {"word": "40."},
        {"word": "Yes.", "start": 2.0, "end": 2.5, "speaker": "B"},
    ]
    segments = [
        {"start": 1.0, "end": 2.5, "text": "Take 40. Yes.", "words": words, "speaker": "B"},
        {"start": 3.1, "end": 2.5, "text": "25.", "words": [{"word": "25."}]},
        {"start": 4.0, "end": 4.5, "text": "No.", "words": [{"word": "No.", "start": 4.0, "end": 4.5}]},
    ]
    reading = read_json(tmp_path, {"segments": segments, "word_segments": words})
    assert said(reading) == [("A", "Take 40."), ("B", "Yes."), ("B", "25."), ("B", "No.")]
    assert word_times(reading)[1] == ("40.", None, None)
    assert [(line.start, line.end) for line in reading.draft.utterances[::2]] == [(1, 2), (2.5, 4)]


def test_a_corrected_segment_keeps_its_text_and_the_times_that_still_fit(tmp_path):
    data = {"segments": [{"start": 0, "end": 2, "text": "We had won", "words": timed("word", "We", "won")}]}
    assert word_times(read_json(tmp_path, data)) == [("We", 0, 0.5), ("had", None, None), ("won", 0.5, 1)]


def test_whole_milliseconds_are_told_from_whole_seconds(tmp_path):
    for scale in (1, 1000):
        [line] = read_json(tmp_path, [{"start": scale, "end": 3 * scale, "text": "We won it."}]).draft.utterances
        assert (line.start, line.end) == (1, 3)


def test_speech_with_no_punctuation_is_cut_at_pauses(tmp_path):
    words = [
        {"word": text, "start": start, "end": start + 0.3} for text, start in (("we", 0.1), ("won", 0.4), ("so", 2))
    ]
    assert texts(read_json(tmp_path, {"words": words})) == ["we won", "so"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (SAMPLES["talk.json"][:-40], r"line \d+, column \d+: .*cut off"),
        ('{"name": "x"}', "not a transcript"),
        ('{"segments": [{"start": 5, "end": 2, "text": "Hi"}]}', "segment 1: the times run backward"),
        ('{"segments": [{"start": 1, "end": 2, "text": "Hi"}, 7]}', "segment 2: it has no"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_damage_is_refused_with_its_place(tmp_path, text, fault):
    with pytest.raises(UserError, match=fault):
        read_file(tmp_path, "a.json", text)


def test_a_percent_sign_counts_towards_its_numbers_time(tmp_path):
    data = {"segments": [{"text": " Up 50%.", "words": timed("word", " Up", " 50", "%.")}]}
    assert word_times(read_json(tmp_path, data)) == [("Up", 0, 0.5), ("50%.", 0.5, 1.5)]


def test_a_long_name_in_many_pieces_is_one_word(tmp_path):
    data = {"transcription": timed("text", " Ok", "onk", "wo", " didn", "'t", " go", ".")}
    assert [word for word, *_ in word_times(read_json(tmp_path, data))] == ["Okonkwo", "didn't", "go."]


def test_quotation_marks_escaped_with_a_backslash_are_read(tmp_path):
    sheet = 'start,end,text\n0,2400," He said \\"no\\", twice."\n2400,5000," Fine."\n'
    assert texts(read_file(tmp_path, "a.csv", sheet)) == ['He said "no", twice.', "Fine."]
