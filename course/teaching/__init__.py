"""What an instructor runs: `course assign`, `grade`, `return` and `gradescope`."""
