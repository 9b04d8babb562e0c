"""What is particular to elliptic curves: their tables, traces, isogenies and invariants."""
