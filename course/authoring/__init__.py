"""What an author runs: `course refresh` and `course translate`."""
