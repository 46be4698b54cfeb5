"""The Evaluate workspace: blind tagging, matches, agreement, conflicts and the report."""
