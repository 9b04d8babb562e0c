"""What holds for any form: its kind, characters, twists, null models and functional equation."""
