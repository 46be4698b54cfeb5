"""Expert evaluation: matching, agreement and the report."""
