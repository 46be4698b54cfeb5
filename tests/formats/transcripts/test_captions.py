import pytest

from gesture_studio.domain.errors import UserError
from tests.formats.transcripts.reading_samples import read_file, said, texts, word_times


def srt(*cues):
    return "".join(
        f"{n}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )


def test_a_sentence_runs_across_captions_and_each_keeps_its_times(tmp_path):
    first, second = read_file(tmp_path, "a.srt", srt("We lost", "ground. Now we win.")).draft.utterances
    assert (first.text, first.start, second.end) == ("We lost ground.", 2, 6)
    assert 4 < first.end == second.start < 6
    assert all(word.start is None for word in first.words)


def test_loose_times_are_decimal_and_sounds_are_not_speech(tmp_path):
    text = (
        "1\n00:00:01 --> 00:00:02,5\n(door\nclosing)\n\n2\n0:0:31,36 --> 00:00:33:500 X1:4\n{\\an8}<i>2027 is</i> it.\n"
    )
    [line] = read_file(tmp_path, "a.srt", text).draft.utterances
    assert (line.text, line.start, line.end, line.directions) == ("2027 is it.", 31.36, 33.5, "door closing")


def test_a_caption_of_one_numeral_is_speech_even_with_no_blank_line(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:02,000\n40\n2\n00:00:02,000 --> 00:00:03,000\n1984\n\n"
    assert texts(read_file(tmp_path, "a.srt", text)) == ["40 1984"]


def test_rolling_captions_are_read_once_with_their_word_times(tmp_path):
    text = (
        "WEBVTT\nKind: captions\n\n00:00.000 --> 00:01.000\n \ndon't<00:00.400><c> don't</c>\n\n"
        "00:01.000 --> 00:01.010\ndon't don't\n \n\n"
        "00:01.010 --> 00:02.000\ndon't don't\ndon't<00:01.500><c> don't</c>\n\n"
        "00:02.000 --> 00:02.010\ndon't don't\n \n\n00:02.010 --> 00:03.000\ndon't don't\ngo\n"
    )
    assert [start for _, start, _ in word_times(read_file(tmp_path, "a.vtt", text))] == [0, 0.4, 1.01, 1.5, 2.01]


def test_rolling_captions_saved_as_srt_are_read_once(tmp_path):
    assert texts(read_file(tmp_path, "a.srt", srt("we lost", "we lost\nall our", "all our\nground"))) == [
        "we lost all our ground"
    ]


def test_a_line_that_is_said_twice_is_kept_twice(tmp_path):
    assert texts(read_file(tmp_path, "a.srt", srt("No.", "No.", "Yes."))) == ["No.", "No.", "Yes."]


def test_whisper_highlighting_gives_word_times_not_repeats(tmp_path):
    reading = read_file(tmp_path, "a.srt", srt("<u>We</u> won.", "We <u>won.</u>"))
    assert [(text, start) for text, start, _ in word_times(reading)] == [("We", 2), ("won.", 4)]


@pytest.mark.parametrize(
    "cues",
    [
        ("<v Ann>Hello,\nall.</v>", "<v.loud bob 2>Hi.</v>"),
        ("Ann (she/her): Hello, all.", "bob 2: Hi."),
        ("[Ann]: Hello, all.", "[bob 2]: Hi."),
        ("<v Ann>Hello, all.</v> <v bob 2>Hi.",),
    ],
)
def test_speakers_come_from_voices_or_labels(tmp_path, cues):
    text = "WEBVTT\n\nNOTE by: someone\n\n" + srt(*cues).replace(",000", ".000")
    assert said(read_file(tmp_path, "a.vtt", text)) == [("Ann", "Hello, all."), ("bob 2", "Hi.")]


def test_names_of_cues_notes_and_entities_are_not_speech(tmp_path):
    text = "WEBVTT\n\nthe intro\n00:01,000 --> 00:02,000\nR&amp;D &lt;won&gt;.\n\n"
    text += "NOTE check\nthis\n\na/15-0\n00:02.000 --> 00:03.000\nYes.\n"
    assert texts(read_file(tmp_path, "a.vtt", text)) == ["R&D <won>.", "Yes."]


def test_dashes_part_two_turns_in_one_caption(tmp_path):
    assert texts(read_file(tmp_path, "a.srt", srt("- Are you\n- Not yet"))) == ["Are you", "Not yet"]


def test_sbv_and_whispers_printed_lines_are_captions(tmp_path):
    for text in ("0:00:01.000,0:00:02.000\nWe won.\n", "[00:01.000 --> 00:02.000]  We won.\n"):
        [line] = read_file(tmp_path, "a.txt", text).draft.utterances
        assert (line.text, line.start, line.end) == ("We won.", 1, 2)


def test_captions_out_of_order_are_sorted_and_that_is_said(tmp_path):
    text = "1\n00:00:09,000 --> 00:00:10,000\nLast.\n\n2\n00:00:01,000 --> 00:00:02,000\nFirst.\n"
    reading = read_file(tmp_path, "a.srt", text)
    assert texts(reading) == ["First.", "Last."] and "sorted by time" in reading.notes[0]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (srt("One.") + "2\n00:00:09,000 --> 00:00:08,000\nTwo.\n", "line 6: the times run backward"),
        (srt("One.") + "2\n00:00:09,000 --> 00:0", "line 6: .*(cut off|backward)"),
        (srt("One.") + "2\n00:00:09,000 --", "line 6: .*cut off"),
        (srt("One.") + "2\n00:00:09,000 --> 00:00:10,000\n", "line 6: .*cut off"),
        (srt("One.") + "2\n", "line 5: .*cut off"),
        (srt("One.") + "2\n00:00:09,000 --> 00:00:99,000\nTwo.\n", "line 6: .*not a time"),
        (srt("One.", "Two.") * 2, "line 10: the times run backward"),
        ("Just some words.", "no captions"),
    ],
)
def test_damage_is_refused_with_its_line(tmp_path, text, fault):
    with pytest.raises(UserError, match=rf"a\.srt.*{fault}"):
        read_file(tmp_path, "a.srt", text)
