"""The Curate workspace: the transcript, the stage, the inspector and the timeline."""
