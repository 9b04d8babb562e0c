"""The one trainer, with its checkpoints, metrics and saliency. It knows no number theory."""
