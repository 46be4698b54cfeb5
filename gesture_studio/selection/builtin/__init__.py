"""The built-in selector: a lexicon of cues, read in context by a small encoder, and shifted by the reviewer."""
