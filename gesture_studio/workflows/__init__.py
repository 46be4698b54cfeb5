"""What a user does with a project, for the window and the commands alike."""
