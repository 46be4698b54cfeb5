"""The project file and the user's settings."""
