"""The experiments of *Machine learning automorphic forms for black holes*."""
