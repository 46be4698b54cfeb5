"""The pictures in the docs, taken of the real window: `python -m scripts.pictures [NAME...]`."""
