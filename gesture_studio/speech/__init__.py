"""Synthesis, alignment and visemes."""
