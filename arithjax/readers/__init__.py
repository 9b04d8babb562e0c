"""Users' files, as curves, traces or series. Their text is parsed, never evaluated."""
