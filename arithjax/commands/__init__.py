"""What each command does with its flags. A function has its command's name."""
