"""Users' files, as curves or traces. Their text is parsed, never evaluated."""
