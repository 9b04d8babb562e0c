"""The rank of a curve: from its L-function, by descent, or by a trained model."""
