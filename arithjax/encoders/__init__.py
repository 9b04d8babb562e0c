"""From rows of traces or coefficients to a model's input."""
