"""Selectors, which propose gestures for an utterance."""
