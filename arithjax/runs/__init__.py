"""What every experiment shares: its settings, its folder, its models and their scores."""
