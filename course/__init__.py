"""The `course` command: start, refresh and grade."""
