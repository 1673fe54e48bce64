"""What a student runs: `course start`."""
