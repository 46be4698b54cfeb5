"""Decoding, encoding, waveforms and playback."""
