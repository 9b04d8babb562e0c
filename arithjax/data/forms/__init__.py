"""The forms of the second paper's tables."""
