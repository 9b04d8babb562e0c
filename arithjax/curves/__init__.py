"""Elliptic curves over Q: tables, Frobenius traces, characters, null models and twists."""
