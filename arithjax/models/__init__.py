"""Flax modules. Each is called as ``model(x, train=...)`` and returns float32 outputs."""
