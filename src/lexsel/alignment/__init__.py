"""Word alignment, and the lexicon of candidates that it yields."""
