"""Tables of curves and forms: where they come from, and how they are split."""
