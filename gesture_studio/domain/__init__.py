"""Records, edits and the schedule of gesture phases. No I/O and no Qt."""
