"""The timeline: ruler, waveform, words, theme, the speaker's gestures and ours."""
