"""Timings. `python -m benchmarks [NAME...]` runs the `measure` function of each `time_NAME.py` and prints a table."""
