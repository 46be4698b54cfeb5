"""Edits: pure functions from a project to a named change."""
