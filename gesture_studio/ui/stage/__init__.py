"""The figure in the window."""
