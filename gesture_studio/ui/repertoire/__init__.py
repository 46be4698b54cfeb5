"""The Repertoire workspace."""
