"""The animated figure: poses over time, and their painter."""
