"""Gesture Studio: choose a virtual human's gestures."""
