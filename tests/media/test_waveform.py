import numpy as np

from gesture_studio.media.waveform import STEPS_PER_SECOND, Waveform


def test_times_that_fall_back_as_overlapping_words_do_still_have_peaks():
    peaks = Waveform(np.full(3 * STEPS_PER_SECOND, 255, np.uint8)).peaks(np.array([0.0, 1.0, 2.5, 1.5, 2.0]))
    assert peaks.tolist() == [1, 1, 1, 1]
