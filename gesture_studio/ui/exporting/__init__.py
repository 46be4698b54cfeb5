"""The export dialog, and the characters that it exports for."""
